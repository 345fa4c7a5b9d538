<#-- Expressions. Every operator becomes a call by name; see Syntax. -->

SqlNode ValueExpression() :
{
    final SqlNode value;
}
{
    value = Operation(Precedence.OR) { return value; }
}

/** An expression whose operators bind at least so tightly. */
SqlNode Operation(Precedence loosest) :
{
    SqlNode value;
}
{
    { descend(); }
    value = Prefixed()
    ( LOOKAHEAD({ operatorFollows(loosest) }) value = Infix(value) )*
    { ascend(); return value; }
}

SqlNode Prefixed() :
{
    final SqlNode value;
    final SqlParserPos position = nextPosition();
}
{
    LOOKAHEAD(1) <NOT> value = Operation(Precedence.NOT) { return Syntax.not(position, value); }
|   LOOKAHEAD(1) <MINUS> value = Operation(Precedence.SIGN) { return Syntax.negate(position, value); }
|   LOOKAHEAD(1) <PLUS> value = Operation(Precedence.SIGN) { return value; }
|   LOOKAHEAD(0) value = Primary() { return Modified(value); }
}

/** What may follow a measure. */
SqlNode Modified(SqlNode measure) :
{
    List<SqlNode> operands;
    SqlParserPos position;
    String name;
}
{
    (
        LOOKAHEAD({
            ((nextIs("ignoring") || nextIs("filter")) && isAt(2, "("))
                || (measure instanceof SqlCall && nextIs("per") && isName(2)) })
        { position = nextPosition(); operands = new ArrayList<SqlNode>(); operands.add(measure); }
        (
            LOOKAHEAD(1) <FILTER> <LPAREN> <WHERE> measure = ValueExpression() <RPAREN>
            { name = Syntax.FILTERED; operands.add(measure); }
        |   LOOKAHEAD({ nextIs("per") }) <IDENTIFIER> { name = Syntax.PER; operands.add(Syntax.text(label())); }
        |   LOOKAHEAD(1) <IDENTIFIER> <LPAREN> AddValues(operands) <RPAREN> { name = Syntax.IGNORING; }
        )
        { measure = Syntax.call(name, position, operands); }
    )*
    { return measure; }
}

/** The operator after an operand, and what follows it. */
SqlNode Infix(SqlNode left) :
{
    final SqlParserPos position = nextPosition();
    final Precedence precedence = precedence();
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    final SqlNodeList among = new SqlNodeList(position);
    final String symbol;
    final boolean negated;
    SqlNode value;
}
{
    LOOKAHEAD({ precedence == Precedence.OR || precedence == Precedence.AND })
    { symbol = getToken(1).image; operands.add(left); }
    (
        LOOKAHEAD({ nextIs(symbol) }) ( LOOKAHEAD(1) <OR> | LOOKAHEAD(1) <AND> )
        value = Operation(precedence.tighter()) { operands.add(value); }
    )+
    { return Syntax.call(symbol, position, operands); }
|   LOOKAHEAD(1) <IS> { negated = accept("not"); } value = Test(position, left)
    { return negated ? Syntax.not(position, value) : value; }
|   LOOKAHEAD({ precedence == Precedence.IS }) { negated = nextIs("notnull"); } <IDENTIFIER>
    { value = Syntax.call("is null", position, left); return negated ? Syntax.not(position, value) : value; }
|   LOOKAHEAD({ precedence == Precedence.MATCH }) { negated = accept("not"); }
    value = Match(position, left) { return negated ? Syntax.not(position, value) : value; }
|   LOOKAHEAD(1) <DOUBLE_COLON> { if (accept("interval")) { return Intervals.ofText(position, left); } }
    value = CastTarget("cast", position, left) { return value; }
|   LOOKAHEAD(1) <COLLATE> { collation(); return left; }
|   LOOKAHEAD(1) <LBRACKET> value = ValueExpression() <RBRACKET>
    { return PostgresSyntax.element(position, left, value); }
|   LOOKAHEAD(0)
    { refuse("A bit operator", "|", "<<");
      refuse("AT TIME ZONE", "at");
      symbol = operatorSymbol(); }
    (
        LOOKAHEAD({ Syntax.takesQuantifier(symbol) && (nextIs("any") || nextIs("some") || nextIs("all")) })
        { negated = expect("any", "some", "all").equals("all"); }
        Bracketed(among) { return PostgresSyntax.quantified(position, left, symbol, negated, among); }
    |   LOOKAHEAD(0) value = Operation(precedence.tighter())
        { return PostgresSyntax.binary(position, left, symbol, value); }
    )
}

/** The type to which a cast converts a value. */
SqlNode CastTarget(String cast, SqlParserPos position, SqlNode value) :
{
    skipCatalogSchema();
    final int digits = timestampDigits();
    final Type type;
}
{
    LOOKAHEAD({ cast.equals("cast") && PostgresSyntax.isCatalogType(getToken(1).image) }) <IDENTIFIER>
    { return PostgresSyntax.catalogCast(position, value, token.image); }
|   LOOKAHEAD(0) type = ColumnType()
    {
        if (cast.equals("cast") && nextIs("[") && isAt(2, "]")) {
            expect("["); expect("]");
            return PostgresSyntax.typed(position, value, type);
        }
        SqlNode converted = type.equals(Type.VARCHAR) ? PostgresSyntax.shown(value) : value;
        return Syntax.roundSeconds(position, Syntax.call(cast, position, converted, Syntax.type(type)), digits);
    }
}

/** What follows IS [NOT]. */
SqlNode Test(SqlParserPos position, SqlNode left) :
{
    final SqlNode right;
    final String word;
}
{
    LOOKAHEAD(1) <DISTINCT> <FROM> right = Operation(Precedence.COMPARISON)
    { return Syntax.not(position, Syntax.binary(position, left, Syntax.NOT_DISTINCT, right)); }
|   {
        word = expect("null", "true", "false", "unknown");
        return Syntax.call(word.equals("unknown") ? "is null" : "is " + word, position, left);
    }
}

/** IN, BETWEEN, LIKE and their kin. */
SqlNode Match(SqlParserPos position, SqlNode left) :
{
    final SqlNodeList values = new SqlNodeList(position);
    final SqlNode first;
    final SqlNode second;
    final String word;
}
{
    LOOKAHEAD(1) <IN> Bracketed(values) { return Syntax.in(position, left, values); }
|   LOOKAHEAD(1) <BETWEEN> { refuse("BETWEEN SYMMETRIC", "symmetric"); }
    first = Operation(Precedence.CONCATENATION) <AND> second = Operation(Precedence.CONCATENATION)
    { return Syntax.call("between", position, left, first, second); }
|   LOOKAHEAD(0)
    { word = matchFunction(); }
    first = Operation(Precedence.CONCATENATION) { values.add(left); values.add(first); }
    (
        LOOKAHEAD({ nextIs("escape") }) { expect("escape"); }
        second = Operation(Precedence.CONCATENATION) { values.add(second); }
    |   LOOKAHEAD({ nextIs("{") && isAt(2, "escape") }) <LBRACE> { expect("escape"); }
        second = Primary() <RBRACE> { values.add(second); }
    |   {}
    )
    { return Syntax.call(word, position, values); }
}

/** Brackets around a query or around expressions. A query may itself start with a bracket. */
void Bracketed(SqlNodeList values) :
{
    SqlNode value;
}
{
    <LPAREN>
    ( LOOKAHEAD({ queryFollows(1) }) value = QueryExpression() | LOOKAHEAD(0) value = ValueExpression() )
    { values.add(value.isA(SqlKind.QUERY) ? QueryTail(value) : value); }
    ( LOOKAHEAD(1) <COMMA> value = ValueExpression() { values.add(value); } )*
    <RPAREN>
}

void AddValues(List<SqlNode> values) :
{
    SqlNode value;
}
{
    value = ValueExpression() { values.add(value); }
    ( LOOKAHEAD(1) <COMMA> value = ValueExpression() { values.add(value); } )*
}

SqlNode Primary() :
{
    final SqlParserPos position = nextPosition();
    final SqlNodeList values;
    final SqlNode value;
    final Type type;
    skipSchemaOfFunction();
}
{
    LOOKAHEAD(1) value = Constant() { return value; }
|   LOOKAHEAD(1) value = DynamicParam() { noteParameter(); return value; }
|   LOOKAHEAD({ numberedParameterFollows() }) <IDENTIFIER> { return numberedParameter(); }
|   LOOKAHEAD(1) value = Case() { return value; }
|   LOOKAHEAD(1) value = JdbcEscape() { return value; }
|   LOOKAHEAD({ nextIs("(") || (nextIs("row") && isAt(2, "(")) })
    { accept("row"); values = new SqlNodeList(position); } Bracketed(values)
    {
        value = values.size() == 1 ? values.get(0) : Syntax.call(Syntax.ROW, position, values);
        return accept(".") ? PostgresSyntax.field(position, value, label().getSimple()) : value;
    }
|   LOOKAHEAD({ nextIs("array") && isAt(2, "(") && queryFollows(3) })
    <IDENTIFIER> <LPAREN> value = QueryExpression() <RPAREN>
    { return PostgresSyntax.arrayOfRows(position, value); }
|   LOOKAHEAD({ nextIs("array") && isAt(2, "[") })
    <IDENTIFIER> <LBRACKET> { values = new SqlNodeList(position); }
    [ LOOKAHEAD({ !nextIs("]") }) AddValues(values) ] <RBRACKET>
    { return PostgresSyntax.array(position, values); }
|   LOOKAHEAD({ nextIs("exists") && isAt(2, "(") }) <EXISTS> <LPAREN> value = QueryExpression() <RPAREN>
    { return Syntax.call(Syntax.EXISTS, position, value); }
|   LOOKAHEAD({ intervalFollows() }) value = Interval() { return value; }
|   LOOKAHEAD({ typedTextFollows() }) type = ColumnType() value = Constant()
    { return Syntax.cast(position, value, type); }
|   LOOKAHEAD({ callFollows() }) value = FunctionCall() { return value; }
|   LOOKAHEAD({ clockFollows() }) <IDENTIFIER> { return Syntax.call(token.image, position); }
|   LOOKAHEAD(1) value = QualifiedName() { return value; }
|   LOOKAHEAD(0) value = Expected("an expression") { return value; }
}

SqlNode Constant() :
{
    final SqlNode value;
}
{
    LOOKAHEAD(1) ( LOOKAHEAD(1) <UNSIGNED_INTEGER_LITERAL> | LOOKAHEAD(1) <DECIMAL_NUMERIC_LITERAL>
        | LOOKAHEAD(1) <APPROX_NUMERIC_LITERAL> ) { return number(); }
|   LOOKAHEAD(1) <QUOTED_STRING> { return Syntax.text(getPos(), SqlParserUtil.parseString(token.image)); }
|   LOOKAHEAD(1) <TRUE> { return SqlLiteral.createBoolean(true, getPos()); }
|   LOOKAHEAD(1) <FALSE> { return SqlLiteral.createBoolean(false, getPos()); }
|   LOOKAHEAD(1) <NULL> { return SqlLiteral.createNull(getPos()); }
|   LOOKAHEAD(1) <PREFIXED_STRING_LITERAL> { return Syntax.text(getPos(), SqlParserUtil.parseString(token.image)); }
|   LOOKAHEAD(1) value = StringLiteral() { return value; }
}

/** Names joined by dots. After a dot stands any word, or a star. */
SqlIdentifier QualifiedName() :
{
    final SqlParserPos position = nextPosition();
    final List<String> names = new ArrayList<String>();
    final String first;
}
{
    first = Identifier() { names.add(first); }
    (
        LOOKAHEAD(1) <DOT>
        (
            LOOKAHEAD(1) <STAR> { names.add(""); return new SqlIdentifier(names, position); }
        |   { names.add(label().getSimple()); }
        )
    )*
    { return new SqlIdentifier(names, position); }
}

SqlNode Case() :
{
    final SqlParserPos position;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    SqlNode subject = null;
    SqlNode value;
}
{
    <CASE> { position = getPos(); }
    [ LOOKAHEAD({ !nextIs("when") }) subject = ValueExpression() ]
    (
        LOOKAHEAD(1) <WHEN> value = ValueExpression()
        { operands.add(subject == null ? value : Syntax.binary(value.getParserPosition(), subject, "=", value)); }
        <THEN> value = ValueExpression() { operands.add(value); }
    )+
    ( LOOKAHEAD(1) <ELSE> value = ValueExpression() | { value = SqlLiteral.createNull(position); } )
    <END> { operands.add(value); return Syntax.call("case", position, operands); }
}

SqlNode Interval() :
{
    final SqlParserPos position;
    final SqlNode count;
    final String unit;
}
{
    <INTERVAL> { position = getPos(); }
    ( LOOKAHEAD({ nextIs("-") || nextIs("+") }) count = Prefixed() | LOOKAHEAD(0) count = Primary() )
    {
        if (!Intervals.isUnit(getToken(1).image)) {
            return Intervals.ofText(position, count);
        }
        unit = getNextToken().image;
    }
    [ LOOKAHEAD(1) <LPAREN> UnsignedIntLiteral() <RPAREN> ]
    { refuse("An interval from one unit TO another", "to"); return Intervals.of(position, count, unit); }
}

SqlNode JdbcEscape() :
{
    final SqlParserPos position = nextPosition();
    SqlNode value;
}
{
    (
        LOOKAHEAD(1) <LBRACE_FN> value = FunctionCall() { value = Syntax.jdbcFunction(value); }
    |   LOOKAHEAD(1) <LBRACE_D> value = Constant() { value = Syntax.cast(position, value, Type.DATE); }
    |   LOOKAHEAD(1) <LBRACE_T> value = Constant() { value = Syntax.cast(position, value, Type.TIME); }
    |   LOOKAHEAD(1) <LBRACE_TS> value = Constant() { value = Syntax.cast(position, value, Type.TIMESTAMP); }
    )
    <RBRACE> { return value; }
}

SqlNode FunctionCall() :
{
    final SqlParserPos position = nextPosition();
    final String name = label().getSimple().toLowerCase(Locale.ROOT);
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    SqlNode value;
}
{
    <LPAREN>
    (
        LOOKAHEAD({ name.equals("cast") || name.equals("try_cast") || name.equals("convert") })
        value = ValueExpression() { expect("as", ","); }
        value = CastTarget(name.equals("try_cast") ? name : "cast", position, value) <RPAREN> { return value; }
    |   LOOKAHEAD({ name.equals("extract") })
        { arguments.add(Intervals.unit(label())); } <FROM> AddValues(arguments) <RPAREN>
        { return Syntax.call("date_part", position, arguments); }
    |   LOOKAHEAD({ name.equals("timestampadd") || name.equals("timestampdiff") })
        { arguments.add(Intervals.unit(label())); } <COMMA> AddValues(arguments) <RPAREN>
        { return Syntax.call(name.equals("timestampadd") ? "date_add" : name, position, arguments); }
    |   LOOKAHEAD({ Syntax.endsInName(name) })
        value = ValueExpression() <COMMA> { arguments.add(value); }
        [ LOOKAHEAD({ !isAt(2, ")") }) value = ValueExpression() <COMMA> { arguments.add(value); } ]
        { arguments.add(Syntax.text(label())); }
        <RPAREN> { return Syntax.call(name, position, arguments); }
    |   LOOKAHEAD({ name.equals("position") })
        value = Operation(Precedence.CONCATENATION) { arguments.add(value); expect("in", ","); }
        AddValues(arguments) <RPAREN> { return Syntax.call(name, position, arguments); }
    |   LOOKAHEAD({ name.equals("trim") }) value = Trim(position) <RPAREN> { return value; }
    |   LOOKAHEAD(0) value = PlainCall(position, name) { return value; }
    )
}

SqlNode Trim(SqlParserPos position) :
{
    final String name = accept("leading") ? "ltrim" : accept("trailing") ? "rtrim" : "trim";
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    final SqlNode text;
}
{
    { accept("both"); }
    [ LOOKAHEAD({ !nextIs("from") }) AddValues(arguments) ]
    [ LOOKAHEAD(1) <FROM> text = ValueExpression() { arguments.add(0, text); } ]
    { return Syntax.call(name, position, arguments); }
}

/** A call from its first argument on, with all that an aggregate or a window function may add. */
SqlNode PlainCall(SqlParserPos position, String name) :
{
    final boolean distinct = !accept("all") && accept("distinct");
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    SqlNodeList order = null;
    boolean ignoreNulls;
    SqlNode call;
    SqlNode value;
}
{
    (
        LOOKAHEAD({ name.equals("count") && nextIs("*") }) <STAR>
    |   LOOKAHEAD({ !nextIs(")") }) AddValues(arguments)
    |   {}
    )
    {
        if (name.equals("substring") && arguments.size() == 1 && nextIs("for")) {
            arguments.add(LITERAL_ONE);
        }
        while (wordBetweenArguments(name, arguments.size())) {
            getNextToken();
            arguments.add(ValueExpression());
        }
    }
    [
        LOOKAHEAD({ nextIs("to") && name.equals("floor") && arguments.size() == 1 }) <TO>
        { name = "date_trunc"; arguments.add(0, Intervals.unit(label())); }
    ]
    [ LOOKAHEAD(1) order = SortKeys() ]
    [ LOOKAHEAD({ nextIs("separator") }) { getNextToken(); } value = Constant() { arguments.add(value); } ]
    { ignoreNulls = ignoresNulls(); }
    <RPAREN>
    { call = Syntax.function(position, name, distinct, arguments, order); ignoreNulls |= ignoresNulls(); }
    [
        LOOKAHEAD({ order == null && nextIs("within") && isAt(2, "group") })
        <WITHIN> <GROUP> <LPAREN> order = SortKeys() <RPAREN>
        { call = Syntax.withinGroup(position, name, distinct, arguments, order); }
    ]
    [
        LOOKAHEAD({ nextIs("filter") && isAt(2, "(") })
        <FILTER> <LPAREN> { accept("where"); } value = ValueExpression() <RPAREN>
        { call = Operators.FILTER.createCall(position, call, value); }
    ]
    { if (ignoreNulls) { call = Operators.IGNORE_NULLS.createCall(position, call); } }
    [
        LOOKAHEAD({ nextIs("over") && (isAt(2, "(") || isName(2)) }) <OVER>
        ( LOOKAHEAD(1) value = WindowDefinition() | LOOKAHEAD(0) value = SimpleIdentifier() )
        { call = Operators.OVER.createCall(position, call, value); }
    ]
    { return call; }
}

SqlWindow WindowDefinition() :
{
    final SqlParserPos position;
    final SqlNodeList partition = new SqlNodeList(SqlParserPos.ZERO);
    SqlIdentifier base = null;
    SqlNodeList order = SqlNodeList.EMPTY;
    boolean rows = false;
    SqlNode start = null;
    SqlNode end = null;
}
{
    <LPAREN> { position = getPos(); }
    [ LOOKAHEAD({ isName(1) && !nextIs("partition") && !frameFollows() }) base = SimpleIdentifier() ]
    [ LOOKAHEAD(1) <PARTITION> <BY> AddValues(partition) ]
    [ LOOKAHEAD(1) order = SortKeys() ]
    [
        LOOKAHEAD({ frameFollows() })
        { refuse("A GROUPS frame", "groups"); rows = expect("rows", "range").equals("rows"); }
        (
            LOOKAHEAD(1) <BETWEEN> start = FrameEdge() <AND> end = FrameEdge()
        |   LOOKAHEAD(0) start = FrameEdge() { end = SqlWindow.createCurrentRow(position); }
        )
        { refuse("EXCLUDE in a frame", "exclude"); }
    ]
    <RPAREN>
    {
        return new SqlWindow(position, null, base, partition, order,
            SqlLiteral.createBoolean(rows, position), start, end, null,
            SqlWindow.createExcludeNoOthers(position));
    }
}

SqlNode FrameEdge() :
{
    final SqlParserPos position = nextPosition();
    SqlNode distance = null;
}
{
    LOOKAHEAD(1) <CURRENT> <ROW> { return SqlWindow.createCurrentRow(position); }
|   LOOKAHEAD(0) ( LOOKAHEAD({ nextIs("unbounded") }) <IDENTIFIER> | LOOKAHEAD(0) distance = Operation(Precedence.CONCATENATION) )
    {
        if (expect("preceding", "following").equals("preceding")) {
            return distance == null
                ? SqlWindow.createUnboundedPreceding(position)
                : SqlWindow.createPreceding(distance, position);
        }
        return distance == null
            ? SqlWindow.createUnboundedFollowing(position)
            : SqlWindow.createFollowing(distance, position);
    }
}

/** A type's name in any of its spellings, such as INT, DOUBLE PRECISION or NUMERIC(8, 2). */
Type ColumnType() :
{
    final SqlParserPos position = nextPosition();
    final String name;
    final List<Integer> sizes = new ArrayList<Integer>();
    int size;
}
{
    name = Identifier() { accept("precision", "varying"); }
    [
        LOOKAHEAD(1) <LPAREN> size = UnsignedIntLiteral() { sizes.add(size); }
        [ LOOKAHEAD(1) <COMMA> size = UnsignedIntLiteral() { sizes.add(size); } ]
        <RPAREN>
    ]
    {
        if (isAt(2, "time")) {
            refuse("A type WITH TIME ZONE", "with");
            if (accept("without")) { expect("time"); expect("zone"); }
        }
        return TypeNames.resolve(name, sizes, position);
    }
}
