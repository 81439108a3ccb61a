package dev.plimsoll.internal.spark;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.spark.read.Origin;
import dev.plimsoll.internal.spark.read.Pushdown;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** Something that Spark can scan. */
public class ReadTable implements SupportsRead {
  private final Origin origin;
  private final @Nullable StructType declared;

  /** {@code declared} is the schema that Spark was given or inferred, if any. */
  public ReadTable(Origin origin, @Nullable StructType declared) {
    this.origin = origin;
    this.declared = declared;
  }

  @Override
  public String name() {
    return origin.name();
  }

  @SuppressWarnings("deprecation") // Spark derives columns() from it, metadata included.
  @Override
  public StructType schema() {
    return origin.schema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    if (declared != null && !declared.catalogString().equals(schema().catalogString())) {
      throw new PlimsollException(
          ErrorCode.TYPE_MISMATCH,
          "The schema given for "
              + name()
              + " is not its own, "
              + schema().catalogString()
              + "; leave it out, and select or cast instead");
    }
    return new Pushdown(origin, options);
  }
}
