package dev.plimsoll.internal.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.text.ValueText;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonReadTest {
  @TempDir Path folder;

  private Path json(String content) {
    return Tables.write(folder.resolve("t.jsonl"), content.replace('\'', '"'));
  }

  private String read(String content) {
    return Tables.read(json(content)).text();
  }

  @Test
  void typesComeFromAllRecords() {
    assertEquals(
        "a DOUBLE,b VARCHAR,c DATE|1.0,x,NULL|-0.0,NULL,2024-01-31|nan,12,NULL",
        read("{'a':1,'b':'x'}\n{'c':'2024-01-31','a':-0}\n{'a':'NaN','b':12}"));
    assertEquals(
        "a DECIMAL(38,0),b VARCHAR|18446744073709551615,12",
        read("{'a':18446744073709551615,'b':'12'}"));
    assertEquals(
        "a STRUCT(x BIGINT[], y BOOLEAN)|{'x': [1, NULL], 'y': NULL}|{'x': [], 'y': true}",
        read("{'a':{'x':[1,null]}}\n{'a':{'y':true,'x':[]}}"));
    assertEquals("a VARCHAR|{\"x\": 1.50}|[1]|2", read("{'a':{'x': 1.50}}\n{'a':[1]}\n{'a':2}"));
  }

  @Test
  void savedFormsGiveTheCleanResult() {
    for (String content :
        List.of(
            "\uFEFF{'a':1}\r\n\r\n{'a':2}",
            "[{'a':1},\n{'a':2}]",
            "{\n 'a': 1\n}\n{\n 'a': 2\n}\n")) {
      assertEquals("a BIGINT|1|2", read(content));
    }
  }

  @Test
  void textAmongNumbersIsMissingOrReported() {
    assertEquals("a DOUBLE|1.5|NULL|-inf", read("{'a':1.5}\n{'a':'NA'}\n{'a':'-Inf'}"));
    assertTrue(
        Tables.read(json("{'a':'about 2'}\n{'a':1.5}")).notices().contains("'about 2' on line 1"));
  }

  @Test
  void aLateFractionIsKept() {
    Tables.Read read = Tables.read(json("{'a':1}\n".repeat(100_000) + "{'a':2.5}\n"));
    assertEquals(100_001, read.rows());
    assertEquals("2.5", ValueText.format(read.columns().getFirst(), 100_000));
  }

  @Test
  void badRecordsNameTheirLine() {
    Tables.assertRefused(
        json("{'a':1}\n".repeat(50_000) + "{'a':"), List.of("line 50001 ", "cut off"));
    Tables.assertRefused(json("{'a':1}\n{'a':1,'a':2}\n"), List.of("line 2", "twice"));
    Tables.assertRefused(json("{'a':1}\n{'a':2,}\n"), List.of("line 2", "a comma follows"));
    Tables.assertRefused(json("[{'a':1},\n{'a':2},\n]"), List.of("line 3", "a comma follows"));
    Tables.assertRefused(json("```json\n{'a':1}\n```\n"), List.of("line 1", "code fence"));
    Tables.assertRefused(json("{'a':1}\n{'a':x}\n"), List.of("line 2"));
    Tables.assertRefused(json("{'a':1}\n3\n"), List.of("line 2", "object"));
    Tables.assertRefused(json("{'a':'\\ud800'}\n"), List.of("line 1", "surrogate"));
    Tables.assertRefused(json("{'a':" + "[".repeat(100_000)), List.of("64 levels"));
    Tables.assertRefused(json(""), List.of("empty"));
  }

  @Test
  void numbersAndDatesInStringsAreReported() {
    assertTrue(
        Tables.read(json("{'a':'9'}\n{'a':''}\n{'a':'10.5'}")).notices().contains("'9' on line 1"));
    assertTrue(Tables.read(json("{'a':'31/01/2024'}")).notices().contains("not an ISO date"));
    assertEquals("", Tables.read(json("{'a':'9'}\n{'a':'nine'}")).notices());
  }
}
