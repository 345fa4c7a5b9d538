<#--
  Queries. These productions stand in for Calcite's own, which reserve words that users need as
  names. Each choice says LOOKAHEAD, since the default of two tokens is slow and blames the wrong one.
-->

/** A SELECT, VALUES, WITH or set operation, with its ORDER BY and LIMIT. */
SqlNode QueryExpression() :
{
    SqlNodeList with = null;
    SqlNode query;
}
{
    { descend(); }
    [ LOOKAHEAD(1) with = CommonTables() ]
    query = QueryPrimary()
    query = QueryTail(query)
    {
        ascend();
        return with == null ? query : new SqlWith(with.getParserPosition(), with, query);
    }
}

SqlNodeList CommonTables() :
{
    final SqlNodeList tables;
    final boolean recursive;
}
{
    <WITH> {
        tables = new SqlNodeList(getPos());
        recursive = !isAt(2, "as") && !isAt(2, "(") && accept("recursive");
    }
    AddCommonTable(tables, recursive) ( LOOKAHEAD(1) <COMMA> AddCommonTable(tables, recursive) )*
    { return tables; }
}

void AddCommonTable(SqlNodeList tables, boolean recursive) :
{
    final SqlIdentifier name;
    SqlNodeList columns = null;
    final SqlNode query;
}
{
    name = SimpleIdentifier() [ LOOKAHEAD(1) columns = NameList() ]
    <AS> [ LOOKAHEAD(1) <NOT> ] { accept("materialized"); }
    <LPAREN> query = QueryExpression() <RPAREN>
    {
        SqlParserPos position = name.getParserPosition();
        tables.add(new SqlWithItem(
            position, name, columns, query, SqlLiteral.createBoolean(recursive, position)));
    }
}

SqlNodeList NameList() :
{
    final SqlNodeList names;
    SqlNode name;
}
{
    <LPAREN> { names = new SqlNodeList(getPos()); }
    name = SimpleIdentifier() { names.add(name); }
    ( LOOKAHEAD(1) <COMMA> name = SimpleIdentifier() { names.add(name); } )*
    <RPAREN> { return names; }
}

SqlNode QueryPrimary() :
{
    final SqlNode query;
}
{
    (
        LOOKAHEAD(1) query = Select()
    |   LOOKAHEAD(1) query = Values()
    |   LOOKAHEAD(1) <LPAREN> query = QueryExpression() <RPAREN>
    |   LOOKAHEAD(0) query = Expected("a query")
    )
    { return query; }
}

/** What may follow a query's first operand. INTERSECT binds tighter than UNION and EXCEPT. */
SqlNode QueryTail(SqlNode first) :
{
    SqlNode query;
    SqlNode next;
    SqlOperator operator;
    SqlParserPos position;
}
{
    query = Intersections(first)
    (
        LOOKAHEAD(1)
        (
            LOOKAHEAD(1) <UNION> { position = getPos(); }
            operator = Quantified(Operators.UNION, Operators.UNION_ALL)
        |   LOOKAHEAD(1) <EXCEPT> { position = getPos(); }
            operator = Quantified(Operators.EXCEPT, Operators.EXCEPT_ALL)
        )
        next = QueryPrimary() next = Intersections(next)
        { query = operator.createCall(position, query, next); }
    )*
    query = Ordered(query) { return query; }
}

SqlNode Intersections(SqlNode query) :
{
    SqlNode next;
    SqlOperator operator;
    SqlParserPos position;
}
{
    (
        LOOKAHEAD(1) <INTERSECT> { position = getPos(); }
        operator = Quantified(Operators.INTERSECT, Operators.INTERSECT_ALL)
        next = QueryPrimary() { query = operator.createCall(position, query, next); }
    )*
    { return query; }
}

SqlOperator Quantified(SqlOperator distinct, SqlOperator all) :
{
}
{
    LOOKAHEAD(1) <ALL> { return all; }
|   LOOKAHEAD(0) [ LOOKAHEAD(1) <DISTINCT> ] { return distinct; }
}

SqlNode Ordered(SqlNode query) :
{
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode offset = null;
    SqlNode count = null;
}
{
    [ LOOKAHEAD(1) order = SortKeys() ]
    (
        LOOKAHEAD({ nextIs("offset") ? offset == null : (nextIs("limit") || nextIs("fetch")) && count == null })
        (
            LOOKAHEAD(1) <LIMIT>
            (
                LOOKAHEAD(1) <ALL> { count = SqlLiteral.createNull(getPos()); }
            |   LOOKAHEAD(0) count = ValueExpression()
                [
                    LOOKAHEAD({ offset == null && nextIs(",") }) <COMMA> { offset = count; }
                    count = ValueExpression()
                ]
            )
        |   LOOKAHEAD(1) <OFFSET> offset = ValueExpression()
            { accept("row", "rows"); }
        |   LOOKAHEAD(1) <FETCH> { expect("first", "next"); }
            (
                LOOKAHEAD({ nextIs("row") || nextIs("rows") }) { count = LITERAL_ONE; }
            |   LOOKAHEAD(0) count = ValueExpression()
            )
            { expect("rows", "row"); refuse("FETCH WITH TIES", "with"); expect("only"); }
        )
    )*
    [
        LOOKAHEAD({ offset == null && count == null && nextIs("{") && isAt(2, "limit") })
        <LBRACE> <LIMIT> count = ValueExpression()
        [ LOOKAHEAD(1) <OFFSET> offset = ValueExpression() ] <RBRACE>
    ]
    {
        return order.isEmpty() && offset == null && count == null
            ? query
            : new SqlOrderBy(query.getParserPosition(), query, order, offset, count);
    }
}

SqlNodeList SortKeys() :
{
    final SqlNodeList keys;
    SqlNode key;
}
{
    <ORDER> { keys = new SqlNodeList(getPos()); } <BY>
    key = SortKey() { keys.add(key); }
    ( LOOKAHEAD(1) <COMMA> key = SortKey() { keys.add(key); } )*
    { return keys; }
}

SqlNode SortKey() :
{
    SqlNode key;
}
{
    ( LOOKAHEAD(1) <ALL> { key = SqlIdentifier.star(getPos()); } | LOOKAHEAD(0) key = ValueExpression() )
    [
        LOOKAHEAD(1) ( LOOKAHEAD(1) <ASC>
    |   LOOKAHEAD(1) <DESC> { key = Operators.DESC.createCall(getPos(), key); } )
    ]
    {
        if (accept("nulls") && expect("first", "last").equals("first")) {
            key = Operators.NULLS_FIRST.createCall(getPos(), key);
        }
        return key;
    }
}

SqlNode Values() :
{
    final SqlNodeList rows;
    SqlNode row;
}
{
    <VALUES> { rows = new SqlNodeList(getPos()); }
    row = ValueExpression() { rows.add(row); }
    ( LOOKAHEAD(1) <COMMA> row = ValueExpression() { rows.add(row); } )*
    { return Operators.VALUES.createCall(rows); }
}

SqlNode Select() :
{
    final SqlParserPos position;
    final SqlNodeList hints = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList keywords = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList items = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList windows = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode item;
    SqlNode from = null;
    SqlNode where = null;
    SqlNodeList group = null;
    SqlNode having = null;
    SqlNode qualify = null;
}
{
    <SELECT> { position = getPos(); addHints(hints); }
    [
        LOOKAHEAD(1) ( LOOKAHEAD(1) <ALL>
    |   LOOKAHEAD(1) <DISTINCT> { keywords.add(SqlSelectKeyword.DISTINCT.symbol(getPos())); } )
        { addHints(hints); refuse("DISTINCT ON", "on"); }
    ]
    item = SelectItem() { items.add(item); }
    ( LOOKAHEAD(1) <COMMA> item = SelectItem() { items.add(item); } )*
    [ LOOKAHEAD(1) <FROM> from = TableList() ]
    [ LOOKAHEAD(1) <WHERE> where = ValueExpression() ]
    [ LOOKAHEAD(1) group = Groups() ]
    [ LOOKAHEAD(1) <HAVING> having = ValueExpression() ]
    [ LOOKAHEAD(1) <WINDOW> AddNamedWindow(windows) ( LOOKAHEAD(1) <COMMA> AddNamedWindow(windows) )* ]
    [ LOOKAHEAD(1) <QUALIFY> qualify = ValueExpression() ]
    {
        return PostgresSyntax.unnested(new SqlSelect(position, keywords, items, from, where, group,
            having, windows, qualify, null, null, null, hints));
    }
}

SqlNode SelectItem() :
{
    SqlNode value;
    final SqlIdentifier alias;
}
{
    ( LOOKAHEAD(1) <STAR> { value = SqlIdentifier.star(getPos()); } | LOOKAHEAD(0) value = ValueExpression() )
    { value = PostgresSyntax.shown(value); }
    { if (isAt(2, "(")) { refuse("* EXCLUDE or REPLACE", "exclude", "replace"); } }
    (
        LOOKAHEAD(1) <AS> { alias = label(); }
    |   LOOKAHEAD(1) alias = SimpleIdentifier()
    |   { return value; }
    )
    { return Operators.AS.createCall(value.getParserPosition(), value, alias); }
}

void AddNamedWindow(SqlNodeList windows) :
{
    final SqlIdentifier name;
    final SqlWindow window;
}
{
    name = SimpleIdentifier() <AS> window = WindowDefinition()
    { window.setDeclName(name); windows.add(window); }
}

/** GROUP BY, with Hive's suffixes. */
SqlNodeList Groups() :
{
    final SqlParserPos position;
    final SqlNodeList keys;
    final SqlNode sets;
}
{
    <GROUP> { position = getPos(); } <BY>
    (
        LOOKAHEAD(1) <ALL> { return SqlNodeList.of(SqlIdentifier.star(getPos())); }
    |   LOOKAHEAD(0) keys = GroupList()
    )
    (
        LOOKAHEAD({ nextIs("with") && (isAt(2, "cube") || isAt(2, "rollup")) }) <WITH>
        { return SqlNodeList.of(Syntax.call(expect("cube", "rollup"), position, keys)); }
    |   LOOKAHEAD({ nextIs("grouping") }) sets = Group()
        { return SqlNodeList.of(Syntax.call(Syntax.KEYS_AND_SETS, position, keys, sets)); }
    |   { return keys; }
    )
}

SqlNodeList GroupList() :
{
    final SqlNodeList groups = new SqlNodeList(getPos());
    SqlNode group;
}
{
    group = Group() { groups.add(group); }
    ( LOOKAHEAD(1) <COMMA> group = Group() { groups.add(group); } )*
    { return groups; }
}

/** CUBE and ROLLUP read as calls, and a bracketed list as a row. */
SqlNode Group() :
{
    final SqlNode group;
    final SqlNodeList sets;
}
{
    LOOKAHEAD({ nextIs("grouping") && isAt(2, "sets") })
    { expect("grouping"); expect("sets"); descend(); }
    <LPAREN> sets = GroupList() <RPAREN>
    { ascend(); return Syntax.call(Syntax.GROUPING_SETS, sets.getParserPosition(), sets); }
|   LOOKAHEAD({ nextIs("(") && isAt(2, ")") }) <LPAREN> <RPAREN>
    { return Syntax.call(Syntax.ROW, getPos()); }
|   LOOKAHEAD(0) group = ValueExpression() { return group; }
}

/** The items of FROM. JOIN binds tighter than a comma. */
SqlNode TableList() :
{
    SqlNode tables;
    SqlNode next;
}
{
    tables = Joins()
    (
        LOOKAHEAD(1) <COMMA> next = Joins()
        { tables = Syntax.join(next.getParserPosition(), tables, false, JoinType.CROSS, next, null); }
    )*
    { return tables; }
}

SqlNode Joins() :
{
    SqlNode left;
    SqlNode right;
    SqlNode condition;
    JoinType type;
    boolean natural;
    SqlParserPos position;
}
{
    left = TableItem()
    (
        LOOKAHEAD({ joinFollows() })
        { natural = accept("natural"); type = joinType(); condition = null; }
        <JOIN> { position = getPos(); }
        right = TableItem()
        [
            LOOKAHEAD({ !natural && type != JoinType.CROSS })
            (
                LOOKAHEAD(1) <ON> condition = ValueExpression()
            |   LOOKAHEAD(1) <USING> condition = NameList()
            |   LOOKAHEAD(0) Expected("ON or USING")
            )
        ]
        { left = Syntax.join(position, left, natural, type, right, condition); }
    )*
    { return left; }
}

/** A table, a table function, a subquery or bracketed joins, with hints on either side. */
SqlNode TableItem() :
{
    final SqlNodeList hints = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList names = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList columns;
    final SqlIdentifier alias;
    SqlNode table;
}
{
    { addHints(hints); refuse("LATERAL", "lateral"); skipSchemaOfFunction(); }
    (
        LOOKAHEAD(1) <LPAREN> { descend(); }
        ( LOOKAHEAD({ queryFollows(1) }) table = QueryExpression() | LOOKAHEAD(0) table = TableList() )
        { if (table.isA(SqlKind.QUERY)) { table = QueryTail(table); } }
        <RPAREN> { ascend(); }
    |   LOOKAHEAD(1) <TABLE> <LPAREN> table = TableCall() <RPAREN>
    |   LOOKAHEAD(1) <LBRACE> { expect("oj"); descend(); } table = Joins() <RBRACE> { ascend(); }
    |   LOOKAHEAD({ isName(1) && isAt(2, "(") }) table = TableCall()
    |   LOOKAHEAD(0) table = QualifiedName()
    )
    { addHints(hints); }
    [
        LOOKAHEAD({ nextIs("as") || (isName(1) && !joinFollows() && !membersFollow()) })
        { accept("as"); } alias = SimpleIdentifier() { names.add(alias); }
        [ LOOKAHEAD(1) columns = NameList() { names.addAll(columns); } ]
        { addHints(hints); }
    ]
    {
        refuse("PIVOT, UNPIVOT, ASOF or TABLESAMPLE", "pivot", "unpivot", "asof", "tablesample");
        table = PostgresSyntax.table(table, names);
        if (!names.isEmpty()) {
            names.add(0, table);
            table = Operators.AS.createCall(table.getParserPosition(), names.getList());
        }
        return hints.isEmpty() ? table : Syntax.call(Syntax.HINTED, table.getParserPosition(), table, hints);
    }
}

SqlNode TableCall() :
{
    final SqlIdentifier name;
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
}
{
    name = SimpleIdentifier() <LPAREN>
    [
        LOOKAHEAD({ !nextIs(")") }) AddTableArgument(arguments)
        ( LOOKAHEAD(1) <COMMA> AddTableArgument(arguments) )*
    ]
    <RPAREN>
    {
        SqlParserPos position = name.getParserPosition();
        return Operators.TABLE_FUNCTION.createCall(
            position, Syntax.call(name.getSimple(), position, arguments));
    }
}

void AddTableArgument(List<SqlNode> arguments) :
{
    SqlIdentifier name = null;
    final SqlNode value;
}
{
    { if (isAt(2, "=>") || isAt(2, "=")) { name = label(); getNextToken(); } }
    value = ValueExpression()
    {
        arguments.add(name == null
            ? value
            : Operators.NAMED_ARGUMENT.createCall(name.getParserPosition(), value, name));
    }
}

/** The last of several choices, which fails. Its token only tells JavaCC that it is not empty. */
SqlNode Expected(String what) :
{
}
{
    { expected(what); } <EOF> { return null; }
}

void EndOfStatement() :
{
}
{
    ( LOOKAHEAD(1) <SEMICOLON> )* <EOF>
}
