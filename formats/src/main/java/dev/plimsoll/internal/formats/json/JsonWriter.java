package dev.plimsoll.internal.formats.json;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.columnar.Field;
import dev.plimsoll.internal.formats.BatchWriter;
import dev.plimsoll.internal.formats.plain.TextPiece;
import dev.plimsoll.internal.text.TextBuffer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Writes one JSON object for each row, on a line of its own. */
public final class JsonWriter implements BatchWriter {
  private static final int PIECE_ROWS = 8192;

  private final OutputStream out;
  private final boolean gzip;
  private final List<TextBuffer> prefixes = new ArrayList<>();

  public JsonWriter(OutputStream out, List<Field> fields, boolean gzip) {
    this.out = out;
    this.gzip = gzip;
    for (Field field : fields) {
      TextBuffer prefix = new TextBuffer().append(prefixes.isEmpty() ? '{' : ',');
      JsonText.appendKey(field.name(), prefix);
      prefixes.add(prefix);
    }
  }

  @Override
  public int pieceRows() {
    return PIECE_ROWS;
  }

  @Override
  public Encoder newEncoder() {
    TextPiece piece = new TextPiece(gzip);
    JsonText json = new JsonText(true);
    return new Encoder() {
      @Override
      public void encode(Batch batch) {
        TextBuffer text = piece.text();
        text.truncate(0);
        for (int row = 0; row < batch.size(); row++) {
          for (int column = 0; column < prefixes.size(); column++) {
            text.append(prefixes.get(column).array(), 0, prefixes.get(column).length());
            json.append(batch.column(column), row, text);
          }
          text.append('}').append('\n');
        }
        piece.seal();
      }

      @Override
      public void write() throws IOException {
        piece.writeTo(out);
      }
    };
  }

  /** An empty member makes even a file without rows valid gzip. */
  @Override
  public void finish() throws IOException {
    TextPiece empty = new TextPiece(gzip);
    empty.seal();
    empty.writeTo(out);
  }
}
