//! A statement on one table, parsed into the terms that Pinot's plans use.

use std::fmt;

use sqlparser::ast::{self, BinaryOperator as Sign, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, SelectItem};
use sqlparser::dialect::Dialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token::EOF;

use crate::plan::{rewrite, sql};
use crate::sql::{Kind, Lexer, Mode};

/// A chain of operators is a tree as deep as it is long, and is dropped by recursion.
const MOST_WORDS: usize = 1_500;
const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Column(String),
    Literal(String),
    /// A function by Pinot's own name for it, or a comparison by its sign.
    Call(String, Vec<Term>),
    Star,
    /// Computed from the row, in a way that no rule knows.
    Other,
}

#[derive(Debug)]
pub struct Select {
    pub items: Vec<Term>,
    pub filter: Option<Term>,
    pub keys: Vec<Term>,
    pub having: Option<Term>,
    /// Each with whether it descends.
    pub order: Vec<(Term, bool)>,
    pub limit: Option<Term>,
}

#[derive(Debug)]
struct Pinot;

impl Dialect for Pinot {
    fn is_identifier_start(&self, letter: char) -> bool {
        letter.is_alphabetic() || matches!(letter, '_' | '$')
    }

    fn is_identifier_part(&self, letter: char) -> bool {
        letter.is_alphanumeric() || matches!(letter, '_' | '$')
    }

    fn supports_filter_during_aggregation(&self) -> bool {
        true
    }

    fn supports_limit_comma(&self) -> bool {
        true
    }
}

impl Select {
    /// `spelled` gives a column's name as the table has it. The error says why there is no advice.
    pub fn parse(statement: &str, spelled: &dyn Fn(&str) -> String) -> Result<Select, &'static str> {
        const UNREAD: &str = "Its SQL could not be parsed.";
        let text = sql::bare(statement);
        let (mut words, mut selects, mut end) = (0, 0, text.len());
        for token in Lexer::new(text, Mode::Statement).without_comments() {
            words += usize::from(matches!(token.kind, Kind::Word | Kind::Mark) && token.text != ",");
            selects += usize::from(["select", "join"].iter().any(|word| token.text.eq_ignore_ascii_case(word)));
            if token.text.eq_ignore_ascii_case("option") && text[token.end()..].trim_start().starts_with('(') {
                end = end.min(token.start);
            }
        }
        if selects > 1 {
            return Err("It has a join or a subquery. Paste its response with `stageStats`, or its EXPLAIN.");
        }
        if words > MOST_WORDS {
            return Err("Its SQL is too long to examine.");
        }
        let mut parser =
            Parser::new(&Pinot).with_recursion_limit(DEEPEST).try_with_sql(&text[..end]).or(Err(UNREAD))?;
        let query = parser.parse_query().ok().filter(|_| parser.peek_token_ref().token == EOF);
        query.and_then(|query| Reader { spelled }.select(&query)).ok_or(UNREAD)
    }
}

struct Reader<'a> {
    spelled: &'a dyn Fn(&str) -> String,
}

impl Reader<'_> {
    fn select(&self, query: &ast::Query) -> Option<Select> {
        let select = query.body.as_select().filter(|select| select.from.len() == 1)?;
        let ast::GroupByExpr::Expressions(keys, _) = &select.group_by else { return None };
        let items = select.projection.iter().map(|item| match item {
            SelectItem::UnnamedExpr(expr) => (self.term(expr, 0), None),
            SelectItem::ExprWithAlias { expr, alias } => (self.term(expr, 0), Some(&alias.value)),
            _ => (Term::Star, None),
        });
        let (items, aliases): (Vec<Term>, Vec<_>) = items.unzip();
        // After the filter, an item may be named by its alias or its position.
        let named = |expr: &Expr| {
            let term = self.term(expr, 0);
            let place = match &term {
                Term::Column(name) => {
                    aliases.iter().position(|own| own.is_some_and(|own| own.eq_ignore_ascii_case(name)))
                }
                Term::Literal(number) => number.parse().ok().and_then(|number: usize| number.checked_sub(1)),
                _ => None,
            };
            place.and_then(|place| items.get(place).cloned()).unwrap_or(term)
        };
        let order = match query.order_by.as_ref().map(|order| &order.kind) {
            Some(ast::OrderByKind::Expressions(order)) => &order[..],
            _ => &[],
        };
        let limit = match &query.limit_clause {
            Some(ast::LimitClause::LimitOffset { limit, .. }) => limit.as_ref(),
            Some(ast::LimitClause::OffsetCommaLimit { limit, .. }) => Some(limit),
            None => None,
        };
        Some(Select {
            filter: select.selection.as_ref().map(|filter| self.term(filter, 0)),
            keys: keys.iter().map(named).collect(),
            having: select.having.as_ref().map(|having| self.term(having, 0)),
            order: order.iter().map(|by| (named(&by.expr), by.options.sort == Some(ast::OrderBySort::Desc))).collect(),
            limit: limit.map(|limit| self.term(limit, 0)),
            items,
        })
    }

    fn term(&self, expr: &Expr, depth: usize) -> Term {
        let call = |name: &str, arguments: &[&Expr]| {
            Term::Call(name.to_owned(), arguments.iter().map(|argument| self.term(argument, depth + 1)).collect())
        };
        let negated =
            |is_negated: &bool, term| if *is_negated { Term::Call("not".to_owned(), vec![term]) } else { term };
        match expr {
            _ if depth > 2 * DEEPEST => Term::Other,
            Expr::Identifier(name) => Term::Column((self.spelled)(&name.value)),
            Expr::CompoundIdentifier(path) => {
                path.last().map_or(Term::Other, |name| Term::Column((self.spelled)(&name.value)))
            }
            Expr::Value(value) => Term::Literal(value.clone().into_string().unwrap_or_else(|| value.to_string())),
            Expr::TypedString(_) | Expr::Interval(_) => Term::Literal("?".to_owned()),
            Expr::Nested(inner) => self.term(inner, depth + 1),
            Expr::UnaryOp { op: ast::UnaryOperator::Not, expr } => call("not", &[expr]),
            Expr::UnaryOp { op: ast::UnaryOperator::Minus, expr } => match self.term(expr, depth + 1) {
                Term::Literal(number) => Term::Literal(format!("-{number}")),
                _ => Term::Other,
            },
            Expr::BinaryOp { op: sign @ (Sign::And | Sign::Or), .. } => {
                call(if *sign == Sign::And { "and" } else { "or" }, &operands(expr, sign))
            }
            Expr::BinaryOp { left, op, right } => sign_name(op).map_or(Term::Other, |name| call(name, &[left, right])),
            Expr::IsNull(expr) | Expr::IsNotNull(expr) => call("is", &[expr]),
            Expr::Between { expr, negated: not, low, high } => negated(not, call("between", &[expr, low, high])),
            Expr::Like { expr, negated: not, pattern, .. } => negated(not, call("like", &[expr, pattern])),
            Expr::In { expr, target: ast::InTarget::List(list), negated, .. } => {
                call(if *negated { "not in" } else { "in" }, &Vec::from_iter([&**expr].into_iter().chain(list)))
            }
            Expr::Cast { expr, .. } => call("cast", &[expr]),
            Expr::Trim { expr, trim_where: None, trim_what: None, trim_characters: None } => call("trim", &[expr]),
            Expr::Substring { expr, substring_from, substring_for, shorthand: true, .. } => {
                let bounds = [substring_from, substring_for].into_iter().filter_map(|bound| bound.as_deref());
                call("substr", &Vec::from_iter([&**expr].into_iter().chain(bounds)))
            }
            Expr::Function(function) if function.over.is_none() => self.function(function, depth + 1),
            _ => Term::Other,
        }
    }

    fn function(&self, function: &ast::Function, depth: usize) -> Term {
        let (Some(ast::ObjectNamePart::Identifier(name)), FunctionArguments::List(list)) =
            (function.name.0.last(), &function.args)
        else {
            return if function.args == FunctionArguments::None { Term::Literal("?".to_owned()) } else { Term::Other };
        };
        let arguments = list.args.iter().map(|argument| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => self.term(expr, depth),
            FunctionArg::Unnamed(FunctionArgExpr::Wildcard) => Term::Star,
            _ => Term::Other,
        });
        let name = rewrite::function_name(&name.value);
        let call = match list.duplicate_treatment {
            Some(ast::DuplicateTreatment::Distinct) => Term::Call(format!("distinct{name}"), arguments.collect()),
            _ if name == "count" => Term::Call(name, vec![Term::Star]),
            _ => Term::Call(name, arguments.collect()),
        };
        if function.filter.is_some() { Term::Call("filter".to_owned(), vec![call, Term::Other]) } else { call }
    }
}

/// The parts of `a AND b AND c`, however it is bracketed.
fn operands<'a>(expr: &'a Expr, sign: &Sign) -> Vec<&'a Expr> {
    let (mut operands, mut pending) = (Vec::new(), vec![expr]);
    while let Some(next) = pending.pop() {
        match next {
            Expr::Nested(inner) => pending.push(inner),
            Expr::BinaryOp { left, op, right } if op == sign => pending.extend([&**right, &**left]),
            operand => operands.push(operand),
        }
    }
    operands
}

fn sign_name(sign: &Sign) -> Option<&'static str> {
    Some(match sign {
        Sign::Eq => "=",
        Sign::NotEq => "!=",
        Sign::Lt => "<",
        Sign::LtEq => "<=",
        Sign::Gt => ">",
        Sign::GtEq => ">=",
        Sign::Plus => "plus",
        Sign::Minus => "minus",
        Sign::Multiply => "times",
        Sign::Divide => "divide",
        Sign::Modulo => "mod",
        _ => return None,
    })
}

impl Term {
    /// Whether it is the same for every row, as `ago('P1D')` is.
    pub fn is_constant(&self) -> bool {
        match self {
            Term::Literal(_) => true,
            Term::Call(_, arguments) => arguments.iter().all(Term::is_constant),
            _ => false,
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Term::Column(name) => out.write_str(name),
            Term::Literal(value) => write!(out, "'{value}'"),
            Term::Call(name, arguments) => write!(out, "{name}({})", joined(arguments, ",")),
            Term::Star => out.write_str("*"),
            Term::Other => out.write_str("expression()"),
        }
    }
}

pub fn joined(terms: &[Term], separator: &str) -> String {
    terms.iter().map(Term::to_string).collect::<Vec<_>>().join(separator)
}
