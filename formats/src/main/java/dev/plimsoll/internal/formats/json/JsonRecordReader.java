package dev.plimsoll.internal.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.text.TextFile;
import dev.plimsoll.internal.text.TextBuffer;
import dev.plimsoll.internal.text.Utf8Validator;
import java.io.IOException;

/** The records in a part of a file: objects one after another, or inside one array. */
final class JsonRecordReader {
  private static final int MAX_DEPTH = 64;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(64 << 20)
                  .build())
          .build();

  final JsonParser parser;

  /** The last scalar that {@link #readText} took. */
  final TextBuffer text = new TextBuffer();

  private final TextFile file;
  private final long start;
  private boolean inArray;

  static JsonRecordReader open(TextFile file, long start, long end) {
    try {
      return new JsonRecordReader(file, start, end);
    } catch (IOException e) {
      throw PlimsollException.io("read", file.location(), e);
    }
  }

  private JsonRecordReader(TextFile file, long start, long end) throws IOException {
    this.file = file;
    this.start = start;
    this.parser = FACTORY.createParser(file.stream(start, end));
  }

  /** Moves to the start of the next record, and returns whether there is one. */
  boolean nextRecord() throws IOException {
    JsonToken token = parser.nextToken();
    while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
      inArray = !inArray;
      token = parser.nextToken();
    }
    if (token != null && token != JsonToken.START_OBJECT) {
      throw new JsonParseException(parser, "each record must be an object");
    }
    return token != null;
  }

  /** Returns where in the file the current token starts. */
  long position() {
    return start + parser.currentTokenLocation().getByteOffset();
  }

  /** Returns whether the current string starts with an escape, which marks it as text. */
  boolean isMarked() {
    return file.byteAt(position() + 1) == '\\';
  }

  /** Puts the current scalar in {@link #text}. */
  void readText() throws IOException {
    char[] chars = parser.getTextCharacters();
    text.truncate(0);
    int offset = parser.getTextOffset();
    int length = parser.getTextLength();
    text.reserve(length);
    byte[] bytes = text.array();
    int bits = 0;
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) chars[offset + i];
      bits |= chars[offset + i];
    }
    if (bits < 0x80) {
      text.truncate(length);
    } else {
      text.append(wellFormed(new String(chars, offset, length)));
    }
  }

  private String wellFormed(String string) throws JsonParseException {
    if (string
        .codePoints()
        .anyMatch(each -> each >= Character.MIN_SURROGATE && each <= Character.MAX_SURROGATE)) {
      throw new JsonParseException(parser, "a string holds half of a surrogate pair");
    }
    return string;
  }

  /** Puts the current object or array in {@link #text} as it is written, and steps over it. */
  void readRaw() throws IOException {
    long from = position();
    parser.skipChildren();
    long length = position() + 1 - from;
    text.truncate(0);
    text.reserve(length);
    file.copy(from, text.array(), 0, (int) length);
    text.truncate((int) length);
    if (!Utf8Validator.isValid(text.array(), 0, text.length())) {
      throw new JsonParseException(parser, "Invalid UTF-8");
    }
  }

  PlimsollException error(ErrorCode code, String reason) {
    return file.error(code, position(), reason);
  }

  /** Returns where the parser was when it failed. */
  long positionOf(IOException failure) {
    JsonLocation location =
        failure instanceof JsonProcessingException json && json.getLocation() != null
            ? json.getLocation()
            : parser.currentLocation();
    return start + Math.max(0, location.getByteOffset());
  }

  PlimsollException describe(IOException failure) {
    return failure instanceof BadLines.Mismatch
        ? error(ErrorCode.CONVERSION, reasonFor(failure))
        : file.error(
            failure instanceof StreamConstraintsException
                ? ErrorCode.LIMIT_EXCEEDED
                : ErrorCode.FILE_DAMAGED,
            start + Math.max(0, parser.currentLocation().getByteOffset() - 1),
            reasonFor(failure));
  }

  static String reasonFor(IOException failure) {
    if (failure instanceof BadLines.Mismatch) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof StreamConstraintsException) {
      return "a value is too deep or too long; the limits are 64 levels, 1,000 digits and 64 MB of text";
    }
    String message =
        failure instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : failure.toString();
    if (failure instanceof JsonEOFException || message.contains("end-of-input")) {
      return "the record is not finished, so the file may be cut off";
    }
    if (message.contains("UTF-8") || message.contains("code 0)")) {
      return TextFile.NOT_UTF8;
    }
    return "it is not valid JSON Lines: "
        + (message.matches("Unexpected character \\('[]}]'.*(double-quote to start|expected a).*")
            ? "a comma follows the last item, or a value is missing"
            : message.startsWith("Unexpected character ('`'")
                ? "it has a backtick, as in a Markdown code fence"
                : message
                    .replaceAll("(?s) \\((for |not recognized).*", "")
                    .replaceAll("\\p{Cc}", " "));
  }
}
