package dev.plimsoll.internal.python;

import dev.plimsoll.internal.columnar.Batch;
import dev.plimsoll.internal.formats.arrow.ArrowFileWriter;
import dev.plimsoll.internal.formats.arrow.ArrowType;
import dev.plimsoll.internal.formats.arrow.BatchEncoder;
import dev.plimsoll.internal.session.StatementRun;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A result as replies. Each has Arrow IPC messages, then text, then the text's length in four
 * bytes. The first reply starts with the schema. The text's fields are whether more follows, the
 * count of changed rows, the SQL types in the first reply, and then new notices.
 */
final class ResultMessages {
  /** Enough to hide the cost of a request. */
  private static final long MESSAGE_BYTES = 4 << 20;

  private final StatementRun run;
  private final List<ArrowType> types;
  private final Deque<BatchEncoder> encoders = new ArrayDeque<>();
  private @Nullable Future<List<MemorySegment>> ahead;
  private boolean started;
  private boolean ended;
  private int notices;

  ResultMessages(StatementRun run) {
    this.run = run;
    this.types = run.fields().stream().map(f -> ArrowType.of(f.name(), f.type())).toList();
    encoders.addAll(List.of(new BatchEncoder(types), new BatchEncoder(types)));
  }

  /**
   * The reply is borrowed until the next call. From the second on, the one after it is made while
   * Python copies it.
   */
  synchronized List<MemorySegment> next(Call call) throws ExecutionException, InterruptedException {
    call.cancelledBy(run::cancel);
    boolean isFirst = ahead == null && !started;
    List<MemorySegment> reply = ahead == null ? gather() : ahead.get();
    ahead = isFirst || ended ? null : Bridge.THREADS.submit(this::gather);
    return reply;
  }

  /** Returns whether the last reply has been given. */
  synchronized boolean isDelivered() {
    return ahead == null && ended;
  }

  private List<MemorySegment> gather() {
    BatchEncoder encoder = encoders.removeFirst();
    encoders.addLast(encoder);
    Batch batch;
    do {
      batch = run.next();
      if (batch != null) {
        encoder.append(batch.columns(), 0, batch.size());
      }
    } while (batch != null && encoder.bytes() < MESSAGE_BYTES);
    List<MemorySegment> reply = new ArrayList<>();
    List<String> text =
        new ArrayList<>(List.of(batch == null ? "" : "more", "" + run.changedRows()));
    if (!started && run.hasRows()) {
      reply.add(ArrowFileWriter.frame(ArrowFileWriter.schemaHeader(types), 0).segment());
      run.fields().forEach(field -> text.add(field.type().toString()));
    }
    started = true;
    if (encoder.rows() > 0) {
      reply.addAll(encoder.flushInPieces());
    }
    List<String> all = run.notices();
    text.addAll(all.subList(notices, all.size()));
    notices = all.size();
    ended = batch == null;
    if (ended) {
      close();
    }
    reply.addAll(Call.text(text));
    ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    reply.add(MemorySegment.ofArray(length.putInt((int) reply.getLast().byteSize()).array()));
    return reply;
  }

  void close() {
    run.close();
  }
}
