package dev.plimsoll.internal.spark.read;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** For Spark's UI, the rows that statistics and indexes left for the filter to test. */
public final class RowsExamined extends CustomSumMetric {
  static final String NAME = "rowsExamined";

  record OfTask(String name, long value) implements CustomTaskMetric {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "rows left by statistics and indexes";
  }
}
