package dev.plimsoll.internal.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * How a function is called, and what the planner may assume of it.
 *
 * @param forms the parameters' names, for calls that name their arguments, as in {@code "x | b,
 *     x"}. A {@code ?} marks an optional parameter, and {@code =} gives one a default, so that a
 *     call can skip it.
 */
public record Signature(String forms, List<String> aliases, Set<Trait> traits) {
  /** The signature of a function whose parameters have no names. */
  public static final Signature POSITIONAL = args("");

  /** A property that the binder or an operator asks for, in place of a function's name. */
  public enum Trait {
    /** It may be called without parentheses. */
    NILADIC,
    /** It builds a list, a row or a struct, whose literals take their types from its use. */
    CONSTRUCTOR,
    /** The arguments' names are those of the result's fields. */
    NAMES_FIELDS,
    /** It compares the elements of a list with the second argument, as {@code =} does. */
    FINDS_ELEMENT,
    /** It compares the elements of two lists, as {@code =} does. */
    COMPARES_LISTS,
    /** With one argument, today's date comes before it. */
    COUNTS_TO_TODAY,
    /** The statement's instant comes before its one argument. */
    COUNTS_FROM_NOW,
    /** It takes {@code *} as a struct of all columns. */
    TAKES_ROW,
    /** The length of its result follows from a number among its arguments. */
    TAKES_LENGTH,
    /** An aggregate whose result DISTINCT does not change. */
    IGNORES_DUPLICATES,
    /** An aggregate that ranks its values, and takes a fraction that may count from either end. */
    RANKS_VALUES
  }

  public static Signature args(String forms) {
    return new Signature(forms, List.of(), Set.of());
  }

  /** Returns the parameters of each form, with their marks. */
  public List<List<String>> parameters() {
    List<List<String>> parameters = new ArrayList<>();
    for (String form : forms.split("\\|", -1)) {
      parameters.add(form.isBlank() ? List.of() : List.of(form.replace(" ", "").split(",", -1)));
    }
    return parameters;
  }

  /** Returns the number of required parameters in the first form. */
  public int fewest() {
    int required = 0;
    for (String parameter : parameters().getFirst()) {
      required += isOptional(parameter) ? 0 : 1;
    }
    return required;
  }

  /** Returns the number of parameters in the last form. */
  public int most() {
    return parameters().getLast().size();
  }

  public static boolean isOptional(String parameter) {
    return parameter.contains("?") || parameter.contains("=");
  }

  public Signature alias(String... names) {
    return new Signature(forms, List.of(names), traits);
  }

  public Signature with(Trait... properties) {
    return new Signature(forms, aliases, Set.of(properties));
  }
}
