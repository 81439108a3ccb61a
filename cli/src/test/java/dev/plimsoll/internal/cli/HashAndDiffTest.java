package dev.plimsoll.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.plimsoll.internal.columnar.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HashAndDiffTest {
  @TempDir Path folder;

  /** Returns the exit status, a space, the output and the errors. */
  private static String run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int status =
        Main.run(new Console(InputStream.nullInputStream(), out, out, () -> false), arguments);
    return status + " " + out.toString(StandardCharsets.UTF_8);
  }

  private String file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content).toString();
  }

  @Test
  void aFileATableAndAQueryHashAlike() throws IOException {
    String digest = "0 fc7f9da3b95c233f819d91703e12f10ae5fca47bfbc64967de325b12942e3ad5  ";
    String csv = file("it's from (x).csv", "x\nNA\n0.0\nnan\n-0.0\n");
    String database = folder.resolve("db").toString();
    assertEquals(digest + csv + "\n", run("hash", csv));
    assertEquals(
        "0 ",
        run("sql", "--db", database, "CREATE TABLE \"my t\" AS FROM " + Names.quoteText(csv)));
    assertTrue(run("hash", "--db", database, "my t").startsWith(digest));
    assertTrue(
        run("hash", "--db", database, "select x from \"my t\" order by x;").startsWith(digest));
    assertTrue(run("hash", "--db", database, "DROP TABLE \"my t\"").startsWith("2 Error"));
    assertTrue(run("hash", folder.resolve("none.parquet").toString()).startsWith("2 Error"));
  }

  @Test
  void diffSaysHowRowsDiffer() throws IOException {
    String first = file("a.csv", "id,x,site\n1,0.0,a\n2,0.3,a\n3,1.5,a\n4,nan,a\n5,1.0,a\n");
    String second =
        file("b.csv", "id,x,site\n6,1.0,a\n4,nan,a\n3,1.5,b\n2,0.30000000000000004,a\n1,-0.0,a\n");
    assertEquals("0 No differences.\n", run("diff", first, first));
    assertEquals(
        """
        1 ~ id=1: x 0.0 -> -0.0 (sign of zero)
        ~ id=2: x 0.3 -> 0.30000000000000004 (1 ulp)
        ~ id=3: site 'a' -> 'b'
        - id=5, x=1.0, site='a'
        + id=6, x=1.0, site='a'
        1 row only in A; 1 row only in B; 1 row changed only in the sign of a zero; \
        1 row changed only in floats, by at most 1 ulp; 1 row changed in other ways.
        """,
        run("diff", first, second, "--key", "id"));
    assertTrue(run("diff", first, second, "--key", "idd").startsWith("2 Error: The key \"idd\""));
  }
}
