package dev.plimsoll.internal.cli;

import dev.plimsoll.Result;
import dev.plimsoll.Session;
import dev.plimsoll.Statement;
import dev.plimsoll.internal.api.Internals;
import java.io.IOException;
import java.util.List;

/** Runs statements one after another and prints their results. The first error ends the script. */
record ScriptRunner(Session session, Console console, OutputFormat format) {
  void run(String script) throws IOException {
    List<Statement> statements = session.prepareScript(script);
    for (int i = 0; i < statements.size(); i++) {
      try (Result result = statements.get(i).run()) {
        if (result.hasRows()) {
          print(result, i < statements.size() - 1);
        }
        result.notices().forEach(notice -> console.note("Note: " + notice));
      }
    }
  }

  /** When nobody reads the output any more, the rest of the script still has to run. */
  private void print(Result result, boolean moreToRun) throws IOException {
    try {
      format.print(Internals.of(result), console.out());
      console.out().flush();
    } catch (IOException failure) {
      if (!console.readerIsGone() || !moreToRun) {
        throw failure;
      }
    }
  }
}
