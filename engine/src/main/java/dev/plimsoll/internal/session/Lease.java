package dev.plimsoll.internal.session;

import dev.plimsoll.internal.store.Transaction;
import java.util.concurrent.atomic.AtomicInteger;

/** A transaction that stays open for as long as its session or any of its results needs it. */
final class Lease {
  private final Transaction transaction;
  private final AtomicInteger holders = new AtomicInteger(1);

  Lease(Transaction transaction) {
    this.transaction = transaction;
  }

  Transaction transaction() {
    return transaction;
  }

  Lease share() {
    holders.incrementAndGet();
    return this;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      transaction.close();
    }
  }
}
