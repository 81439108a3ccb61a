package dev.plimsoll.spark;

import static org.apache.spark.sql.functions.call_function;

import org.apache.spark.sql.Column;

/**
 * The exact aggregates for DataFrames. Each gives the embedded engine's bits, however the rows are
 * partitioned.
 */
public final class PlimsollFunctions {
  private PlimsollFunctions() {}

  /** Returns the sum: a DOUBLE rounded once for floats, and a DECIMAL for integers and decimals. */
  public static Column exactSum(Column values) {
    return call_function("exact_sum", values);
  }

  /** Returns the mean, rounded once. */
  public static Column exactAvg(Column values) {
    return call_function("exact_avg", values);
  }

  /** Returns the sample variance, rounded once. */
  public static Column exactVarSamp(Column values) {
    return call_function("exact_var_samp", values);
  }

  /** Returns the population variance, rounded once. */
  public static Column exactVarPop(Column values) {
    return call_function("exact_var_pop", values);
  }

  /**
   * Returns the content hash of these columns, as 64 hexadecimal digits. {@code col("*")} stands
   * for all.
   */
  public static Column contentHash(Column... columns) {
    return call_function("content_hash", columns);
  }
}
