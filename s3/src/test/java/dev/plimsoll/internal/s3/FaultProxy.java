package dev.plimsoll.internal.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.internal.columnar.CanIgnoreReturnValue;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP proxy on the loopback address, in front of the tests' server, that can misbehave. */
final class FaultProxy implements AutoCloseable {
  /** A request's line and headers, and its body. */
  record Request(String head, byte[] body) {
    /** Tests the line, such as {@code PUT /bucket/key}, without the HTTP version. */
    boolean is(String regex) {
      return line().matches(regex);
    }

    boolean writes() {
      return !is("(GET|HEAD) .*");
    }

    String line() {
      return head.substring(0, head.indexOf(" HTTP/"));
    }

    String header(String name) {
      Matcher value = Pattern.compile("(?im)^" + name + ": *(.*)$").matcher(head);
      return value.find() ? value.group(1) : "";
    }

    Request without(String header) {
      return new Request(head.replaceAll("(?im)^" + header + ":.*\r\n", ""), body);
    }

    /** Makes a listing come in pages of so many keys. */
    Request paged(int keys) {
      return is("GET .*list-type=2.*") && !is(".*max-keys.*")
          ? new Request(head.replaceFirst(" HTTP/", "&max-keys=" + keys + " HTTP/"), body)
          : this;
    }

    /** Returns the size of the range that it asks for, or 0. */
    long rangeBytes() {
      Matcher range = Pattern.compile("bytes=(\\d+)-(\\d+)").matcher(header("Range"));
      return range.matches()
          ? Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1
          : 0;
    }
  }

  /** Returns the reply to a request. No bytes close the connection without one. */
  @FunctionalInterface
  interface Behaviour {
    byte[] reply(Request request) throws Exception;
  }

  static final byte[] NO_REPLY = {};

  final List<Request> seen = new CopyOnWriteArrayList<>();
  volatile Behaviour behaviour = this::forward;

  private final ServerSocket listener;
  private final int serverPort;

  FaultProxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      this.listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofPlatform().daemon().start(this::accept);
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort());
  }

  void reset() {
    behaviour = this::forward;
    seen.clear();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException _) {
      // The proxy is closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(client.getInputStream());
      Request head = new Request(readHead(in), NO_REPLY);
      int length = Integer.parseInt("0" + head.header("Content-Length"));
      Request request = new Request(head.head, in.readNBytes(length));
      if (seen.size() < 5000) {
        seen.add(new Request(head.head, NO_REPLY));
      }
      if (request.body.length == length) {
        client.getOutputStream().write(behaviour.reply(request));
      }
    } catch (Exception _) {
      // The client sees a broken connection.
    }
  }

  private static String readHead(InputStream in) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int last = 0; last != 0x0d0a0d0a; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.write(next);
      last = last << 8 | next;
    }
    return head.toString(ISO_8859_1);
  }

  /** Returns the server's own reply. */
  @CanIgnoreReturnValue
  byte[] forward(Request request) throws IOException {
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      server.setTcpNoDelay(true);
      OutputStream out = server.getOutputStream();
      out.write(
          request
              .without("Connection")
              .head
              .replaceFirst("\r\n", "\r\nConnection: close\r\n")
              .getBytes(ISO_8859_1));
      out.write(request.body);
      return server.getInputStream().readAllBytes();
    }
  }

  static byte[] error(int status, String code, String message) {
    String body = "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>";
    return ("HTTP/1.1 "
            + status
            + " Error\r\nConnection: close\r\nContent-Type: application/xml\r\n")
        .concat("Content-Length: " + body.length() + "\r\n\r\n" + body)
        .getBytes(ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
