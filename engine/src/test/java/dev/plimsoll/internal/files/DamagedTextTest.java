package dev.plimsoll.internal.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedTextTest {
  private static final String CSV =
      "Title\n\nid,site,day,x\n1,\"a, \"\"b\"\"\",31 Jan 2024 8:05 PM,-1.5e3\r\n2,Oslo,1/2/2024,\"1,234.5\"\n,,,\n3,Z\u00fcrich,2024-01-31T10:00:00Z,nan\n\nSource: x\n";
  private static final String JSON =
      "{\"a\":1,\"b\":[1.5,null,\"NaN\"],\"c\":{\"d\":\"2024-01-31\",\"e\":\"\\u00e9\u00e9\"}}\n{\"a\":-2e3,\"b\":[],\"c\":true}\n";
  private static final byte[] NOISE =
      "\"\",,;\t \n\n\r-.:/0019eZ#{}[]\\\0\377".getBytes(StandardCharsets.ISO_8859_1);

  @TempDir Path folder;

  @Test
  void damageGivesRowsOfValidTextOrAClearError() throws IOException {
    int read = 0;
    for (int seed = 0; seed < 2000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      byte[] whole = (seed % 4 == 0 ? JSON : CSV).getBytes(StandardCharsets.UTF_8);
      int from = random.nextInt(3) == 0 ? random.nextInt(whole.length) : 0;
      byte[] bytes =
          Arrays.copyOfRange(
              whole,
              from,
              random.nextInt(3) == 0 ? random.nextInt(from, whole.length) + 1 : whole.length);
      for (int i = random.nextInt(4); i > 0; i--) {
        bytes[random.nextInt(bytes.length)] = NOISE[random.nextInt(NOISE.length)];
      }
      Path file = Files.write(folder.resolve(seed % 4 == 0 ? "t.jsonl" : "t.csv"), bytes);
      String content = new String(bytes, StandardCharsets.UTF_8);
      try {
        assertFalse(Tables.read(file).text().contains("\ufffd"), content);
        read++;
      } catch (PlimsollException e) {
        assertTrue(
            e.getMessage().contains(file.toString())
                && e.code() != ErrorCode.CONVERSION
                && e.code() != ErrorCode.IO,
            e.getMessage() + content);
      } catch (RuntimeException e) {
        throw new AssertionError(content, e);
      }
    }
    assertTrue(read > 100);
  }

  @Test
  void aFileCutAnywhereNeverLosesARowInSilence() {
    for (String table :
        List.of(
            "id,site,x\n1,Oslo,1.5\n2,New York,2.5\n30,New York,3.5\n",
            "site,day,x\nOslo,2024-01-31,1\nLima,2024-01-31,2\nNew York,2024-01-31,3\n",
            "t;x;y\n31 Jan 2024 10:00;1,5;a\n31 Jan 2024 11:00;2,5;b\n31 Jan 2024 12:00;3,5;c\n",
            "t,x\n2024-01-31T10:00:00Z,1\n2024-01-31T11:00:00Z,2\n2024-01-31T12:00:00Z,3\n",
            "t,x\nJan 30 2024,1\nJan 31 2024,2\nFeb 01 2024,3\n",
            "x y z\n1.5 2 3\n4.5 5 6\n-7.5 8 9\n",
            "a,b\nx,y\nz,w\nSource: us,v\n")) {
      for (int end = table.lastIndexOf('\n', table.length() - 2) + 2; end < table.length(); end++) {
        String cut = table.substring(0, end);
        try {
          assertEquals(3, Tables.read(Tables.write(folder.resolve("t.csv"), cut)).rows(), cut);
        } catch (PlimsollException e) {
          assertTrue(e.getMessage().contains("line 4 "), e.getMessage());
        }
      }
    }
  }
}
