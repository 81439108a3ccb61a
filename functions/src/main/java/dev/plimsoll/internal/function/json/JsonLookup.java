package dev.plimsoll.internal.function.json;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.columnar.BytesVector;
import dev.plimsoll.internal.columnar.DataType;
import dev.plimsoll.internal.columnar.ListVector;
import dev.plimsoll.internal.columnar.Span;
import dev.plimsoll.internal.columnar.TypeId;
import dev.plimsoll.internal.columnar.Vector;
import dev.plimsoll.internal.columnar.VectorBuilder;
import dev.plimsoll.internal.columnar.Workspace;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction.Body;
import dev.plimsoll.internal.function.jsontext.JsonShape;
import dev.plimsoll.internal.function.jsontext.JsonText;
import dev.plimsoll.internal.function.scalar.CompileCache;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.kernels.Masks;
import java.util.ArrayList;
import java.util.List;

/** The body of a function of a JSON text and its paths, for one thread. */
final class JsonLookup implements Body {
  /**
   * Appends the result for the value at a place in well-formed text, or for -1 if there is none.
   */
  @FunctionalInterface
  interface Reader {
    void read(byte[] text, int at, int to, VectorBuilder out, TextBuffer scratch);
  }

  private final DataType result;
  private final Reader reader;
  private final boolean several;
  private final boolean wild;
  private final boolean listsKeys;
  private final JsonShape shape = new JsonShape();
  private final TextBuffer scratch = new TextBuffer();
  private final CompileCache<List<JsonPath>> cache =
      new CompileCache<>(JsonLookup::paths, new int[] {1});

  // The version of the shape whose keys this batch has listed for the current path, and their span.
  private int listedVersion;
  private long listedKeys;

  /** The result is a list if there are {@code several} paths, or one that is {@code wild}. */
  JsonLookup(DataType result, Reader reader, boolean several, boolean wild, boolean listsKeys) {
    this.listsKeys = listsKeys;
    this.result = result;
    this.reader = reader;
    this.several = several;
    this.wild = wild;
  }

  @Override
  public Vector apply(Vector[] in, int size, long[] rows, Workspace workspace) {
    Row row = Row.first(in);
    VectorBuilder out = new VectorBuilder(result, size);
    boolean checks = in[0].type().id() != TypeId.JSON;
    List<JsonPath> paths = in.length == 1 ? List.of(new JsonPath("")) : null;
    long written = 0;
    listedVersion = 0;
    for (row.index = 0; row.index < size; row.index++) {
      if (!Masks.get(rows, row.index)) {
        out.appendNull();
        continue;
      }
      if (paths == null || (in.length > 1 && row.raw(1) != written)) {
        paths = cache.get(row);
        written = row.raw(1);
        listedVersion = 0;
      }
      read(row, checks, paths, out);
    }
    return out.build();
  }

  private void read(Row row, boolean checks, List<JsonPath> paths, VectorBuilder out) {
    byte[] text = row.heap(0);
    int to = row.end(0);
    shape.open(text, row.start(0), to);
    int root = checks ? shape.check() : JsonText.start(text, row.start(0), to);
    if (root < 0) {
      throw new PlimsollException(
          ErrorCode.CONVERSION,
          "Cannot convert "
              + RowLoops.show(row.string(0))
              + " to JSON: it is malformed at byte "
              + (~root - row.start(0)));
    }
    if (!several && !wild) {
      int at = paths.getFirst().find(shape, text, root, to);
      if (!listsKeys || !paths.getFirst().endsAtObjectOf(shape)) {
        reader.read(text, at, to, out, scratch);
      } else if (listedVersion == shape.version()) {
        out.appendRaw(listedKeys);
      } else {
        int start = out.child(0).size();
        reader.read(text, at, to, out, scratch);
        listedKeys = Span.of(start, out.child(0).size() - start);
        listedVersion = shape.version();
      }
      return;
    }
    VectorBuilder items = out.child(0);
    int start = items.size();
    for (JsonPath path : paths) {
      if (wild) {
        path.findAll(shape, text, root, to, at -> reader.read(text, at, to, items, scratch));
      } else {
        reader.read(text, path.find(shape, text, root, to), to, items, scratch);
      }
    }
    out.endList(items.size() - start);
  }

  private static List<JsonPath> paths(Row row) {
    if (!(row.vector(1) instanceof ListVector list)) {
      return List.of(
          row.vector(1) instanceof BytesVector
              ? new JsonPath(row.string(1))
              : new JsonPath(row.raw(1)));
    }
    List<JsonPath> paths = new ArrayList<>();
    for (int i = row.start(1); i < row.end(1); i++) {
      if (list.elements().isNull(i)) {
        throw RowLoops.invalid("A list of JSON paths cannot hold NULL");
      }
      paths.add(new JsonPath(((BytesVector) list.elements()).getString(i)));
    }
    return paths;
  }
}
