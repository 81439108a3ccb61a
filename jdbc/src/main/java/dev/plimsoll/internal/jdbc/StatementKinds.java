package dev.plimsoll.internal.jdbc;

import dev.plimsoll.internal.api.Internals;
import dev.plimsoll.internal.sql.Statement;

/** What can be told of a statement from its text. */
final class StatementKinds {
  private StatementKinds() {}

  static boolean givesRows(dev.plimsoll.Statement statement) {
    return givesRows(syntax(statement));
  }

  static boolean changesTables(dev.plimsoll.Statement statement) {
    return changesTables(syntax(statement));
  }

  private static Statement syntax(dev.plimsoll.Statement statement) {
    return Internals.of(statement).parsed().statement();
  }

  private static boolean givesRows(Statement syntax) {
    return switch (syntax) {
      case Statement.Select _,
          Statement.Explain _,
          Statement.ShowVersions _,
          Statement.ShowIndexes _ ->
          true;
      case Statement.Simple simple -> simple == Statement.Simple.SHOW_TABLES;
      default -> false;
    };
  }

  private static boolean changesTables(Statement syntax) {
    return switch (syntax) {
      case Statement.Explain explain -> explain.analyze() && changesTables(explain.statement());
      case Statement.Simple _, Statement.Setting _, Statement.CopyTo _ -> false;
      default -> !givesRows(syntax);
    };
  }
}
