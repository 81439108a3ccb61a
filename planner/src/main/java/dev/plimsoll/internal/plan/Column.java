package dev.plimsoll.internal.plan;

import dev.plimsoll.internal.columnar.DataType;
import java.util.List;

/**
 * A value that flows through a plan. Columns are equal only to themselves, so no rewrite can
 * confuse two of one name.
 */
public final class Column {
  private final String name;
  private final DataType type;

  public Column(String name, DataType type) {
    this.name = name;
    this.type = type;
  }

  public String name() {
    return name;
  }

  public DataType type() {
    return type;
  }

  /** Returns another column of the same name and type. */
  public Column copy() {
    return new Column(name, type);
  }

  public static List<Column> copies(List<Column> columns) {
    return columns.stream().map(Column::copy).toList();
  }

  public Expr ref() {
    return new Expr.Ref(this);
  }

  @Override
  public String toString() {
    return name;
  }
}
