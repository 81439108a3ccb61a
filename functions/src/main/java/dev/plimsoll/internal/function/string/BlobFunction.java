package dev.plimsoll.internal.function.string;

import static dev.plimsoll.internal.columnar.DataType.BIGINT;
import static dev.plimsoll.internal.columnar.DataType.BLOB;
import static dev.plimsoll.internal.columnar.DataType.VARCHAR;
import static dev.plimsoll.internal.function.Signature.args;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.function.Row;
import dev.plimsoll.internal.function.RowLoops;
import dev.plimsoll.internal.function.ScalarFunction;
import dev.plimsoll.internal.function.Signature;
import dev.plimsoll.internal.function.TextUse;
import dev.plimsoll.internal.function.scalar.Call;
import dev.plimsoll.internal.function.scalar.ScalarDefinition;
import dev.plimsoll.internal.text.HexText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;

/** Functions on the bytes of blobs and strings. */
public enum BlobFunction implements ScalarDefinition {
  OCTET_LENGTH(args("blob | string").alias("strlen")),
  BIT_LENGTH(args("string")),
  ENCODE(args("string")),
  DECODE(args("blob")),
  HEX(args("value | blob | string").alias("to_hex")),
  UNHEX(args("value").alias("from_hex")),
  BASE64(args("blob").alias("to_base64")),
  FROM_BASE64(args("string")),
  MD5(args("string | blob")),
  SHA1(args("value | blob")),
  SHA256(args("value | blob"));

  @SuppressWarnings("ImmutableEnumChecker") // Its collections are unmodifiable.
  private final Signature signature;

  BlobFunction(Signature signature) {
    this.signature = signature;
  }

  @Override
  public Signature signature() {
    return signature;
  }

  @Override
  public ScalarFunction resolve(Call call) {
    return switch (this) {
      case OCTET_LENGTH ->
          anyBytes(call)
              .rows(BIGINT, row -> row.put(row.length(0)))
              .varying(TextUse.BYTE_COUNT.variation());
      case BIT_LENGTH -> anyBytes(call).rows(BIGINT, row -> row.put(8L * row.length(0)));
      case ENCODE ->
          call.takes(VARCHAR).total().rows(BLOB, row -> row.putBytes(row.start(0), row.end(0)));
      case DECODE -> call.takes(BLOB).rows(VARCHAR, BlobFunction::decode);
      case HEX ->
          call.type(0).isInteger()
              ? call.takes(call.type(0)).total().rows(VARCHAR, BlobFunction::hexOfInteger)
              : anyBytes(call)
                  .rows(
                      VARCHAR,
                      row -> {
                        HexText.append(row.heap(0), row.start(0), row.end(0), true, row.text);
                        row.putText();
                      });
      case UNHEX ->
          read(
              call,
              "hexadecimal",
              text -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text));
      case BASE64 ->
          anyBytes(call).rows(VARCHAR, row -> row.put(Base64.getEncoder().encode(bytes(row))));
      case FROM_BASE64 -> read(call, "Base64", Base64.getDecoder()::decode);
      case MD5 -> digest(call, "MD5");
      case SHA1 -> digest(call, "SHA-1");
      case SHA256 -> digest(call, "SHA-256");
    };
  }

  private static void hexOfInteger(Row row) {
    long value = row.raw(0);
    for (int shift = (63 - Long.numberOfLeadingZeros(value | 1)) & -4; shift >= 0; shift -= 4) {
      row.text.append("0123456789ABCDEF".charAt((int) (value >>> shift) & 15));
    }
    row.putText();
  }

  private static Call anyBytes(Call call) {
    return (call.accepts(VARCHAR) ? call : call.takes(BLOB)).total();
  }

  private static byte[] bytes(Row row) {
    return Arrays.copyOfRange(row.heap(0), row.start(0), row.end(0));
  }

  private static void decode(Row row) {
    try {
      row.put(StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(row))).toString());
    } catch (CharacterCodingException e) {
      throw new PlimsollException(
          ErrorCode.CONVERSION,
          "The blob " + RowLoops.show(row.vector(0), row.index) + " is not UTF-8 text",
          e);
    }
  }

  private static ScalarFunction read(Call call, String encoding, Function<String, byte[]> decoder) {
    return call.takes(VARCHAR)
        .rows(
            BLOB,
            row -> {
              try {
                row.put(decoder.apply(row.string(0)));
              } catch (IllegalArgumentException e) {
                throw new PlimsollException(
                    ErrorCode.CONVERSION,
                    "The text " + RowLoops.show(row.string(0)) + " is not " + encoding,
                    e);
              }
            });
  }

  private static ScalarFunction digest(Call call, String algorithm) {
    return anyBytes(call)
        .compiling(
            VARCHAR,
            _ -> newDigest(algorithm),
            (row, digest) -> {
              digest.update(row.heap(0), row.start(0), row.length(0));
              byte[] bytes = digest.digest();
              HexText.append(bytes, 0, bytes.length, false, row.text);
              row.putText();
            });
  }

  private static MessageDigest newDigest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new PlimsollException(
          ErrorCode.UNSUPPORTED, "This Java runtime has no " + algorithm, e);
    }
  }
}
