package dev.plimsoll.internal.spark.read;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.StructType;

/**
 * What every task of a scan delivers: at most {@code limit} rows for which all the predicates hold.
 */
record ScanSpec(StructType output, List<Predicate> predicates, long limit)
    implements Serializable {}
