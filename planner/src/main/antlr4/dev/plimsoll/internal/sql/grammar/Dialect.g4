// Plimsoll's SQL. The rules are layered and left-factored so that nearly every choice needs one or
// two tokens, and lists of any length parse in loops.
grammar Dialect;

// The lexer knows only WORD, which keeps it quick to start. A word spelled like one of these names
// takes that type afterwards.
tokens {
  ABORT, ADD, ALL, ALTER, ANALYZE, AND, ANTI, ANY, ARRAY, AS, ASC, ASOF, BEGIN, BETWEEN, BOTH,
  BY, CASCADE, CASE, CAST, CHECK, COLUMN, COMMIT, COPY, CREATE, CROSS, CUBE, CURRENT, DEFAULT, DELETE,
  DESC, DESCRIBE, DISTINCT, DROP, ELSE, END, ESCAPE, EXCEPT, EXCLUDE, EXISTS, EXPLAIN, FALSE,
  FETCH, FILTER, FIRST, FOLLOWING, FOR, FROM, FULL, GROUP, GROUPING, GROUPS, HAVING, IF, IGNORE,
  ILIKE, IN, INDEX, INDEXES, INNER, INSERT, INTERSECT, INTERVAL, INTO, IS, ISNULL, JOIN, KEY,
  LAMBDA, LAST, LATERAL, LEADING, LEFT, LIKE, LIMIT, MATCHED, MATERIALIZED, MERGE, NAME, NAN, NATURAL,
  NEXT, NOT, NOTNULL, NULL, NULLS, OF, OFFSET, ON, ONLY, OPTIMIZE, OR, ORDER, OUTER, OVER,
  PARTITION, PRECEDING, PRECISION, PRIMARY, QUALIFY, RANGE, RECURSIVE, RENAME, REPLACE, RESET,
  RESPECT, RESTORE, RETAIN, RIGHT, ROLLBACK, ROLLUP, ROW, ROWS, RULE, SELECT, SEMI, SET, SETS,
  SHOW, SIMILAR, SOME, SOURCE, START, STORAGE, SUMMARIZE, TABLE, TABLES, TAG, TARGET, TEMP, TEMPORARY,
  COLUMNS, DEALLOCATE, ERROR, EXECUTE, FUNCTION, GLOB, INCLUDE, MACRO, ORDINALITY, PERCENT, PIVOT,
  PLACING, PREPARE, REPEATABLE, SAMPLE, TABLESAMPLE, UNKNOWN, UNPIVOT, VALUE,
  THEN, TIME, TO, TRAILING, TRANSACTION, TRUE, TRUNCATE, TRY_CAST, UNBOUNDED, UNION,
  UNIQUE, UPDATE, USING, VACUUM, VALUES, VARYING, VERSION, VERSIONS, VIEW, WHEN, WHERE, WINDOW,
  ALWAYS, BACKUP, CONFLICT, CONSTRAINT, CYCLE, DATA, DO, FOREIGN, GENERATED, IDENTITY, INCREMENT,
  MAXVALUE, MINVALUE, NO, NOTHING, REFERENCES, RELEASE, RETURNING, SAVEPOINT, SEQUENCE, TIMESTAMP, TYPE,
  WITH, WITHIN, WITHOUT, ZONE,

  // These come from their neighbours, which spares the parser a long look ahead: YEAR, DAYS or
  // their like after an interval's count, an IN that no parenthesis follows, and an AT before
  // TIME ZONE.
  TIME_UNIT, IN_VALUE, AT_ZONE,

  // The arrow of a lambda, which elsewhere looks into JSON.
  LAMBDA_ARROW
}

single : statement EOF ;

statement
  : EXPLAIN ANALYZE? command
  | command
  ;

command
  : query                                                                       # queryCommand
  | SHOW ALL? TABLES                                                            # showTables
  | SHOW VERSIONS FROM tableName                                                # showVersions
  | SHOW STORAGE FROM tableName                                                 # showStorage
  | SHOW INDEXES (FROM tableName)?                                              # showIndexes
  | SHOW tableName                                                              # showColumns
  | SET name (EQ | TO) expression                                               # setSetting
  | SET TIME ZONE expression                                                    # setTimeZone
  | RESET name                                                                  # resetSetting
  | verb=(BEGIN | START | COMMIT | END | ROLLBACK | ABORT) TRANSACTION?         # transaction
  | (SAVEPOINT | (RELEASE | ROLLBACK TRANSACTION? TO) SAVEPOINT?) name          # savepoint
  | create SEQUENCE ifNotExists? tableName sequenceOption*                      # createSequence
  | create TABLE ifNotExists? tableName
      ('(' tableElement (',' tableElement)* ','? ')')? (AS query)?              # createTable
  | create (VIEW | RULE) ifNotExists? tableName names? AS query                 # createView
  | create UNIQUE? INDEX ifNotExists? index=name ON tableName (USING kind=name)?
      '(' sortItem (',' sortItem)* ')'                                          # createIndex
  | create TAG ifNotExists? nameOrText ON tableName asOf?                       # createTag
  | DROP kind=(TABLE | VIEW | RULE | SEQUENCE) ifExists? tableName CASCADE?     # dropRelation
  | create (MACRO | FUNCTION) ifNotExists? tableName macro (',' macro)*         # createMacro
  | DROP (MACRO | FUNCTION) TABLE? ifExists? tableName                          # dropMacro
  | PREPARE name AS command                                                     # prepare
  | EXECUTE name ('(' expressions? ')')?                                        # execute
  | DEALLOCATE PREPARE? name                                                    # deallocate
  | DROP kind=(INDEX | TAG) ifExists? nameOrText (ON tableName)?                # dropPart
  | ALTER TABLE tableName alteration                                            # alterTable
  | change                                                                      # changeCommand
  | TRUNCATE TABLE? tableName                                                   # truncate
  | OPTIMIZE TABLE? tableName                                                   # optimize
  | VACUUM (TABLE? tableName)? (RETAIN NUMBER unit=name)?                       # vacuum
  | BACKUP TO path=(STRING | PARAMETER)                                         # backup
  | RESTORE TABLE? tableName TO VERSION (AS OF)? version                        # restore
  | COPY ('(' query ')' | tableName names?) (TO | FROM) path=(STRING | PARAMETER)
      (WITH? '(' copyOption (',' copyOption)* ')')?                             # copy
  ;

change
  : INSERT (OR (REPLACE | IGNORE))? INTO tableName (AS name)?
      ((names | BY NAME)? query | DEFAULT VALUES) onConflict? returning?        # insert
  | UPDATE tableName alias? assignments (FROM relations)? where? returning?     # update
  | DELETE FROM tableName alias? (USING relations)? where? returning?           # delete
  | MERGE INTO tableName alias? USING aliasedRelation joinCondition mergeArm+
      returning?                                                                # merge
  ;

onConflict : ON CONFLICT names? DO (NOTHING | UPDATE assignments where?) ;
returning : RETURNING selectItem (',' selectItem)* ;

create : CREATE (OR REPLACE)? (TEMP | TEMPORARY)? ;
macro : '(' (macroParameter (',' macroParameter)*)? ')' AS (TABLE query | expression) ;
macroParameter : name type? (('=>' | ':=') expression)? ;
ifExists : IF EXISTS ;
ifNotExists : IF NOT EXISTS ;
tableElement : tableConstraint | columnDefinition ;
columnDefinition : name (type columnConstraint*)? ;

tableConstraint
  : (CONSTRAINT name)?
    ((PRIMARY KEY | UNIQUE) names | CHECK '(' expression ')' | FOREIGN KEY names references)
  ;

columnConstraint
  : (CONSTRAINT name)?
    ( NOT? NULL
    | NAN AS NULL
    | PRIMARY KEY
    | UNIQUE
    | CHECK '(' expression ')'
    | DEFAULT operation
    | GENERATED (ALWAYS | BY DEFAULT) AS IDENTITY ('(' sequenceOption+ ')')?
    | references
    )
  ;

references : REFERENCES tableName names? ;

sequenceOption
  : (START WITH? | INCREMENT BY? | MINVALUE | MAXVALUE) MINUS? NUMBER
  | NO (MINVALUE | MAXVALUE | CYCLE)
  | CYCLE
  ;

alteration
  : ADD (tableConstraint | COLUMN? ifNotExists? columnDefinition)
  | DROP (CONSTRAINT | COLUMN)? ifExists? name
  | RENAME (COLUMN? name)? TO name
  | ALTER COLUMN? name columnChange
  ;

columnChange
  : (SET DATA)? TYPE type (USING expression)?
  | SET DEFAULT expression
  | DROP DEFAULT
  | (SET | DROP) NOT NULL
  ;

assignments : SET assignment (',' assignment)* ;
assignment : (name | names) EQ expression ;
mergeArm : WHEN NOT? MATCHED (BY (SOURCE | TARGET))? (AND expression)? THEN mergeAction ;

mergeAction
  : UPDATE (assignments | SET STAR | BY NAME)?
  | DO NOTHING
  | ERROR message=expression?
  | DELETE
  | INSERT (names? VALUES row | DEFAULT VALUES | STAR | BY NAME)?
  ;

copyOption : label (EQ? expression)? ;

// Queries

query
  : (DESCRIBE | DESC | SUMMARIZE) (tableName | STRING | selection)
  | selection
  ;

// A change after WITH is parsed here, to spare a look past the tables; only a statement may be one.
selection
  : WITH RECURSIVE? commonTable (',' commonTable)*
      (change | queryTerm (setOperator queryTerm)* orderBy? paging*)
  | queryTerm (setOperator queryTerm)* orderBy? paging*
  ;

commonTable : name names? AS (NOT? MATERIALIZED)? '(' query ')' ;
setOperator : kind=(UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? (BY NAME)? ;

queryTerm
  : (selectList (FROM relations)? | FROM relations selectList?) (USING SAMPLE sample)?
    where? groupBy? (HAVING having=expression)? windows? (QUALIFY qualify=expression)?
    (USING SAMPLE sample)?                                                              # select
  | PIVOT aliasedRelation
      (ON pivotKey (',' pivotKey)* (USING selectItem (',' selectItem)*)?
      | USING selectItem (',' selectItem)*) (GROUP BY expressions)?                     # pivotQuery
  | UNPIVOT aliasedRelation ON selectItem (',' selectItem)* (INTO NAME nameOrText
      (VALUE | VALUES) (names | nameOrText (',' nameOrText)*))?                         # unpivotQuery
  | VALUES row (',' row)* ','?                                                          # values
  | TABLE tableName                                                                     # wholeTable
  | '(' query ')'                                                                       # nestedQuery
  ;

selectList : SELECT (ALL | DISTINCT (ON row)?)? selectItem (',' selectItem)* ','? ;

selectItem
  : star member? (AS (label | STRING))?
  | (prefix=name COLON)? expression alias?
  ;

star
  : (table=name '.')? STAR (EXCLUDE (names | excluded=name))?
      (REPLACE ('(' replacement (',' replacement)* ','? ')' | replacement))?
      (RENAME ('(' renaming (',' renaming)* ','? ')' | renaming))?
  ;

replacement : expression AS name ;
renaming : name AS name ;
pivotKey : listedKey | expression ;
listedKey : operation IN '(' (query | selectItem (',' selectItem)* ','?) ')' ;

reshaping
  : PIVOT '(' selectItem (',' selectItem)* FOR listedKey+ (GROUP BY expressions)? ')'
  | UNPIVOT ((INCLUDE | EXCLUDE) NULLS)?
      '(' (names | value=name) FOR key=name IN '(' selectItem (',' selectItem)* ','? ')' ')'
  ;

sample
  : (method=name? '(' sampleSize ')' | sampleSize ('(' method=name (',' sampleNumber)? ')')?)
      (REPEATABLE '(' sampleNumber ')')?
  ;

sampleSize : sampleNumber (OPERATOR | PERCENT | ROWS)? ;
sampleNumber : NUMBER | PARAMETER | name ;
where : WHERE expression ;
groupBy : GROUP BY (ALL | STAR | groupingElement (',' groupingElement)* ','?) ;

groupingElement
  : GROUPING SETS '(' groupingElement (',' groupingElement)* ')'
  | (ROLLUP | CUBE) row
  | '(' ')'
  | expression
  ;

windows : WINDOW name AS window (',' name AS window)* ;
orderBy : ORDER BY (ALL direction | sortItem (',' sortItem)*) ;
sortItem : expression direction ;
direction : (ASC | DESC)? (NULLS (FIRST | LAST))? ;

paging
  : LIMIT (ALL | expression)
  | OFFSET expression (ROW | ROWS)?
  | FETCH (FIRST | NEXT) expression? (ROW | ROWS) ONLY
  ;

relations : relation (',' relation)* ;
relation : aliasedRelation join* ;

join
  : NATURAL? ASOF? (kind=(INNER | CROSS | SEMI | ANTI | LEFT | RIGHT | FULL) OUTER?)?
    JOIN aliasedRelation joinCondition?
  ;

joinCondition : ON expression | USING names ;
aliasedRelation : LATERAL? simpleRelation tableAlias? relationSuffix* ;
relationSuffix : reshaping tableAlias? | TABLESAMPLE sample ;
tableAlias : alias names? ;

simpleRelation
  : VALUES row (',' row)*       # valuesTable
  | name '(' arguments? ')' (WITH ORDINALITY)? # tableFunction
  | tableName asOf?             # namedTable
  | (STRING | PARAMETER)        # file
  | '(' query ')'               # derivedTable
  | '(' relation ')'            # nestedRelation
  ;

asOf : FOR (VERSION AS OF version | TIMESTAMP AS OF operation) ;
version : NUMBER | STRING | PARAMETER ;

// Expressions, from the loosest binding to the tightest

row : '(' expressions ')' ;
expressions : item (',' item)* ','? ;

// A bare constant skips the layers below, which keeps long IN lists and VALUES small in memory.
item : MINUS? NUMBER | STRING | expression ;

expression : conjunction (OR conjunction)* ;
conjunction : predicate (AND predicate)* ;
predicate : NOT* membership test* ;

test
  : comparator (quantifier=(ANY | SOME | ALL) '(' (query | expression) ')' | NOT* membership)
  | IS NOT? (NULL | UNKNOWN | TRUE | FALSE | DISTINCT FROM membership)
  | ISNULL
  | NOTNULL
  ;

comparator : EQ | NE | LT | LE | GT | GE ;
membership : operation member* ;

member
  : NOT?
    ( BETWEEN operation AND operation
    | IN '(' (query | expressions)? ')'
    | IN_VALUE operation
    | (LIKE | ILIKE | GLOB | SIMILAR TO) operation (ESCAPE operand)?
    | NULL
    )
  ;

// The precedence among these operators is applied when the tree is read.
operation : operand (operator operand)* ;
operator : PLUS | MINUS | STAR | TILDE | OPERATOR | ARROW | AT_ZONE TIME ZONE ;
operand : sign* primary suffix* ;
sign : PLUS | MINUS | TILDE | '@' ;

suffix
  : '::' type
  | factorial='!'
  | '.' label (OPEN arguments? ')')?
  | '[' (from=expression (COLON to=expression?)? | COLON to=expression?) (COLON step=expression?)? ']'
  ;

primary
  : token=(NUMBER | STRING | PARAMETER | NULL | TRUE | FALSE)                   # constant
  | INTERVAL (MINUS? NUMBER | STRING | PARAMETER | '(' expression ')') TIME_UNIT # interval
  | '#' NUMBER                                                                  # position
  | STAR? COLUMNS '(' (star | argument) ')'                                     # columns
  | name zone? STRING                                                           # typedText
  | name '(' (ALL | DISTINCT)? side=(BOTH | LEADING | TRAILING)? (STAR | arguments)?
      (PLACING placed=expression)? (FROM from=expression)? (FOR count=expression)? orderBy? nulls? ')'
      (WITHIN GROUP '(' within=orderBy ')')? (FILTER '(' WHERE? filter=expression ')')?
      (nulls? OVER (window | windowName=name))?                                 # call
  | name                                                                        # column
  | (CAST | TRY_CAST) '(' expression AS type ')'                                # cast
  | CASE subject=expression? caseArm+ (ELSE otherwise=expression)? END          # choice
  | (EXISTS | ARRAY)? '(' query ')'                                             # subquery
  | '(' expression (',' expression)* ')'                                        # parentheses
  | ARRAY? '[' (expressions comprehension?)? ']'                                # list
  | name '{' (mapEntry (',' mapEntry)* ','?)? '}'                               # map
  | '{' structField (',' structField)* ','? '}'                                 # struct
  ;

arguments : argument (',' argument)* ;
argument : (label ('=>' | ':='))? lambda? expression ;
lambda : LAMBDA name (',' name)* COLON | (name | names) LAMBDA_ARROW ;
comprehension : FOR name (',' name)? (IN | IN_VALUE) source=expression (IF filter=expression)? ;
mapEntry : expression COLON expression ;
nulls : (IGNORE | RESPECT) NULLS ;
caseArm : WHEN expression THEN expression ;
structField : (label | STRING) COLON expression ;
window : '(' name? (PARTITION BY expressions)? orderBy? frame? ')' ;
frame
  : unit=(ROWS | RANGE | GROUPS) (BETWEEN frameBound AND frameBound | frameBound)
      (EXCLUDE exclusion)?
  ;

// TIES and NO OTHERS are read from their words.
exclusion : CURRENT ROW | GROUP | name name? ;

frameBound
  : CURRENT ROW
  | UNBOUNDED (PRECEDING | FOLLOWING)
  | operation (PRECEDING | FOLLOWING)
  ;

type : name (PRECISION | VARYING)? ('(' typeArgument (',' typeArgument)* ')')? zone? dimension* ;
typeArgument : NUMBER | type | label type ;
zone : (WITH | WITHOUT) TIME ZONE ;
dimension : '[' NUMBER? ']' ;

// Names

tableName : name ('.' label)* ;
names : '(' name (',' name)* ')' ;
nameOrText : name | STRING ;
alias : AS (label | STRING) | WORD | QUOTED | plainKeyword ;
name : WORD | QUOTED | plainKeyword | clauseKeyword ;
label : name | reservedKeyword | IN_VALUE ;

// These can name anything.
plainKeyword
  : ABORT | ADD | ALTER | ANALYZE | BEGIN | BY | CHECK | COLUMN | COMMIT | COPY | CUBE | CURRENT
  | ALWAYS | BACKUP | CONFLICT | CONSTRAINT | CYCLE | DATA | DO | FOREIGN | GENERATED | IDENTITY
  | INCREMENT | MAXVALUE | MINVALUE | NO | NOTHING | REFERENCES | RELEASE | RETURNING | SAVEPOINT
  | SEQUENCE | TIMESTAMP | TYPE
  | CASCADE | DEFAULT | DELETE | DESCRIBE | DROP | ESCAPE | EXCLUDE | EXPLAIN | FILTER | FIRST | FOLLOWING
  | GROUPING | GROUPS | IF | IGNORE | INDEX | INDEXES | INSERT | INTERVAL | KEY | LAST | MATCHED
  | LAMBDA | MATERIALIZED | MERGE | NAME | NAN | NEXT | NULLS | OF | ONLY | OPTIMIZE | OVER | PARTITION
  | PRECEDING | RANGE | RECURSIVE | RENAME | REPLACE | RESET | RESPECT | RESTORE | RETAIN
  | ROLLBACK | ROLLUP | ROW | ROWS | RULE | SETS | SHOW | SOURCE | START | STORAGE | SUMMARIZE | TABLES
  | TAG | TARGET | TEMP | TEMPORARY | TIME | TRANSACTION | TRUNCATE | UNBOUNDED | UPDATE
  | VACUUM | VALUES | VERSION | VERSIONS | VIEW | WITHIN | WITHOUT | ZONE
  | COLUMNS | DEALLOCATE | ERROR | EXECUTE | FUNCTION | GLOB | INCLUDE | MACRO | ORDINALITY | PERCENT
  | PIVOT | PLACING | PREPARE | REPEATABLE | SAMPLE | TABLESAMPLE | UNKNOWN | UNPIVOT | VALUE
  ;

// These can too, but as an alias they need AS.
clauseKeyword
  : ANTI | ASOF | BETWEEN | CROSS | FETCH | FULL | ILIKE | INNER | ISNULL | JOIN | LEFT | LIKE
  | NATURAL | NOTNULL | OFFSET | OUTER | PRECISION | QUALIFY | RIGHT | SEMI | SET | SIMILAR
  | VARYING | WINDOW
  ;

// These need quotes, except after AS or a dot.
reservedKeyword
  : ALL | AND | ANY | ARRAY | AS | ASC | BOTH | CASE | CAST | CREATE | DESC | DISTINCT | ELSE
  | END | EXCEPT | EXISTS | FALSE | FOR | FROM | GROUP | HAVING | IN | INTERSECT | INTO | IS
  | LATERAL | LEADING | LIMIT | NOT | NULL | ON | OR | ORDER | PRIMARY | SELECT | SOME | TABLE
  | THEN | TO | TRAILING | TRUE | TRY_CAST | UNION | UNIQUE | USING | WHEN | WHERE | WITH
  ;

// Tokens

EQ : '=' | '==' ;
NE : '<>' | '!=' ;
LT : '<' ;
LE : '<=' ;
GT : '>' ;
GE : '>=' ;
PLUS : '+' ;
MINUS : '-' ;
STAR : '*' ;
TILDE : '~' ;
OPERATOR : '/' | '//' | '%' | '^' | '**' | '||' | '&' | '|' | '<<' | '>>'
  | '->>' | '@>' | '<@' | '&&' | '^@' | '<->' | '<=>' | '!~' | '~*' | '!~*'
  | '!'? '~~' '*'? ;
ARROW : '->' ;
COLON : ':' ;
SEMICOLON : ';' ;
OPEN : '(' ;
CLOSE : ')' ;
OPEN_SQUARE : '[' ;
CLOSE_SQUARE : ']' ;
OPEN_CURLY : '{' ;
CLOSE_CURLY : '}' ;

NUMBER : DECIMAL ;
BAD_NUMBER : DECIMAL LETTER (LETTER | [0-9])* ;
STRING : [eE] '\'' (~['\\] | '\'\'' | '\\' .)* '\'' | '\'' (~'\'' | '\'\'')* '\'' | '$$' .*? '$$' ;
QUOTED : '"' (~'"' | '""')* '"' ;
PARAMETER : '?' | '$' ([0-9]+ | LETTER (LETTER | [0-9])*) ;
WORD : LETTER (LETTER | [0-9$])* ;
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
COMMENT : ('--' ~[\r\n]* | '/*' .*? '*/') -> skip ;
OPEN_COMMENT : '/*' ;
OPEN_DOLLARS : '$$' ;
STRAY : . ;

fragment DECIMAL : (DIGITS ('.' DIGITS?)? | '.' DIGITS) ([eE] [+-]? DIGITS)? ;
fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment LETTER : [A-Za-z_\u00A1-\uFEFE\uFF00-\uFFFF] ;
