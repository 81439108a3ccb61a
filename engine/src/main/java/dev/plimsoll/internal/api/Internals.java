package dev.plimsoll.internal.api;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.Result;
import dev.plimsoll.Session;
import dev.plimsoll.internal.session.Run;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets Plimsoll's own front ends reach behind the public API, which keeps its fields private. */
public final class Internals {
  private static volatile @Nullable Function<Session, dev.plimsoll.internal.session.Session>
      sessions;
  private static volatile @Nullable Function<Result, Run> results;

  private Internals() {}

  public static dev.plimsoll.internal.session.Session of(Session session) {
    return requireNonNull(sessions).apply(session);
  }

  public static Run of(Result result) {
    return requireNonNull(results).apply(result);
  }

  public static void exposeSessions(
      Function<Session, dev.plimsoll.internal.session.Session> access) {
    sessions = access;
  }

  public static void exposeResults(Function<Result, Run> access) {
    results = access;
  }
}
