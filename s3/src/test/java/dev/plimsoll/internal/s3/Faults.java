package dev.plimsoll.internal.s3;

import java.io.IOException;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Loses, delays and refuses requests at random, and pages the listings. */
final class Faults {
  private final Queue<FaultProxy.Request> delayed = new ConcurrentLinkedQueue<>();
  private final AtomicInteger count = new AtomicInteger();

  /** A writer's {@code last} request always fails, and may arrive at once, much later or never. */
  byte[] reply(FaultProxy proxy, FaultProxy.Request request, Random random, boolean last)
      throws IOException {
    boolean writes = request.writes();
    int choice = random.nextInt(last ? 3 : writes ? 24 : 150);
    if (choice > 4) {
      FaultProxy.Request late = random.nextInt(200) == 0 ? delayed.poll() : null;
      if (late != null) {
        proxy.forward(late);
      }
      return proxy.forward(request.paged(40));
    }
    count.addAndGet(last ? 0 : 1);
    return switch (choice) {
      case 0 -> {
        proxy.forward(request);
        yield FaultProxy.NO_REPLY;
      }
      case 1 -> {
        if (writes) {
          delayed.add(request);
        }
        yield FaultProxy.NO_REPLY;
      }
      case 2 -> FaultProxy.error(503, "SlowDown", "");
      case 3 -> {
        proxy.forward(request);
        yield FaultProxy.error(500, "InternalError", "");
      }
      default ->
          request.is("PUT .*/log/.*")
              ? FaultProxy.error(409, "ConditionalRequestConflict", "")
              : FaultProxy.error(503, "SlowDown", "");
    };
  }

  void deliverTheRest() throws IOException {
    for (FaultProxy.Request request : delayed) {
      TestServer.PROXY.forward(request);
    }
  }

  /** Returns the number of faults, other than at last requests. */
  int count() {
    return count.get();
  }
}
