package dev.plimsoll.internal.python;

import dev.plimsoll.error.ErrorCode;
import dev.plimsoll.error.PlimsollException;
import dev.plimsoll.internal.formats.io.Locations;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;

/**
 * Answers requests. The first piece of one is text: its verb, the handle that it is about, another
 * handle, Python's working folder and an argument. Any other pieces make an Arrow stream.
 */
final class Requests {
  private final Map<String, PythonConnection> connections = new ConcurrentHashMap<>();
  private final Map<String, ResultMessages> results = new ConcurrentHashMap<>();

  List<MemorySegment> answer(Call call, List<MemorySegment> pieces)
      throws SQLException, ExecutionException, InterruptedException {
    String[] fields =
        new String(pieces.getFirst().toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8)
            .split("\0", 5);
    String handle = fields[1];
    String argument = fields[4];
    List<MemorySegment> data = pieces.subList(1, pieces.size());
    Locations.setWorkingFolder(Path.of(fields[3]));
    switch (fields[0]) {
      case "connect" -> connections.put(handle, new PythonConnection(argument));
      case "manual_commit" -> connection(handle).turnOffAutoCommit();
      case "end_transaction" -> connection(handle).endTransaction(argument);
      case "interrupt" -> connection(handle).interrupt();
      case "register" -> connection(handle).register(argument, data);
      case "unregister" -> connection(handle).unregister(argument);
      case "execute" -> {
        results.put(
            fields[2], new ResultMessages(connection(handle).execute(call, argument, data)));
        return next(call, fields[2]);
      }
      case "execute_many" -> {
        return Call.text(List.of("" + connection(handle).executeMany(call, argument, data)));
      }
      case "next" -> {
        return next(call, handle);
      }
      case "close" -> close(handle);
      default -> throw new IllegalArgumentException("Unknown request " + fields[0]);
    }
    return List.of();
  }

  /** The last reply frees the handle, which spares a small query a second request. */
  private List<MemorySegment> next(Call call, String handle)
      throws ExecutionException, InterruptedException {
    ResultMessages result = open(results, handle, "result");
    List<MemorySegment> reply = result.next(call);
    if (result.isDelivered()) {
      results.remove(handle);
    }
    return reply;
  }

  private PythonConnection connection(String handle) {
    return open(connections, handle, "connection");
  }

  private static <T> T open(Map<String, T> all, String handle, String kind) {
    T found = all.get(handle);
    if (found == null) {
      throw new PlimsollException(ErrorCode.CLOSED, "The " + kind + " is closed");
    }
    return found;
  }

  private void close(String handle) throws SQLException {
    ResultMessages result = results.remove(handle);
    if (result != null) {
      result.close();
    }
    PythonConnection connection = connections.remove(handle);
    if (connection != null) {
      connection.close();
    }
  }
}
