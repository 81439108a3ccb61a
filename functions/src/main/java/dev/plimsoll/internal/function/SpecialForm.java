package dev.plimsoll.internal.function;

/** The calls that the binder expands itself, because they are lazy, compare, or change the plan. */
public enum SpecialForm implements FunctionDefinition {
  COALESCE,
  IFNULL,
  NULLIF,
  IF,
  TRY,
  UNNEST,
  GENERATE_SUBSCRIPTS,
  REGEXP_SPLIT_TO_TABLE,
  ARRAY,
  GROUPING;

  @Override
  public Signature signature() {
    return this == GROUPING ? Signature.POSITIONAL.alias("grouping_id") : Signature.POSITIONAL;
  }
}
