//! Fixes that put another value in a place: a number, a variable, or one more or less.

use tree_sitter::Node;

use super::Odds::{Common, Rare, Uncommon, Usual};
use super::SlipKind::{self, Arithmetic, Call, Number, Return, StartingValue, Variable};
use super::code::{Code, Label, ancestors, has_kind, is_field};
use super::operators::{is_arithmetic, is_comparison};
use super::scope::{self, binder};
use crate::edits::Change;
use crate::edits::finder::{number, without_adjusting_call};
use crate::edits::table::related_functions;
use crate::syntax::{descendants, is_name};

/// How many of the known numbers are tried in place of one.
const MAX_OTHER_NUMBERS: usize = 6;
/// How many of its own comparisons a function may return.
const MAX_TESTS: usize = 4;

impl<'a> Code<'a> {
    pub fn values(&mut self, node: Node<'a>) {
        let Some(parent) = node.parent().filter(|_| node.is_named()) else { return };
        self.other_numbers(node);
        self.other_boolean(node);
        if node.kind() == "identifier" {
            self.other_names(node);
        }
        if parent.kind().starts_with("return_") {
            let values = self.returnable_values(node);
            self.replace(Label(Uncommon, Return, "a `return` of the wrong value"), node, values);
        }
        if self.is_starting_value(node) && node.named_child_count() == 0 {
            let label = Label(Uncommon, StartingValue, "a wrong starting value");
            let near = self
                .scopes
                .near(node)
                .into_iter()
                .filter(|it| it.node.end_byte() < parent.start_byte());
            let near: Vec<_> = near.collect();
            let may_be_list =
                |it: &&&scope::Variable| it.kind.contains("[]") || !self.table.length.is_empty();
            let first_items = near.iter().filter(may_be_list).map(|it| format!("{}[0]", it.name));
            let mut values: Vec<_> =
                near.iter().map(|it| it.name.to_owned()).chain(first_items).collect();
            if !ancestors(node).any(|it| is_field(it, "initializer") || is_field(it, "init")) {
                values.extend_from_slice(&self.table.extremes);
            }
            self.replace(label, node, values);
            self.replace(label, node, &self.table.plain_values);
        }
        self.adjusted(node, parent);
        self.arguments(node);
    }

    /// Whether the node is the value with which a variable starts, outside of any loop.
    fn is_starting_value(&self, node: Node<'a>) -> bool {
        let holder = ancestors(node).find(|it| {
            !self.edits.negations.contains(&it.kind()) && it.kind() != "expression_list"
        });
        let is_value = |holder: Node| {
            let value = ["value", "right"].iter().find_map(|it| holder.child_by_field_name(it));
            has_kind(holder, &self.table.binders)
                && value.is_some_and(|it| it.start_byte() <= node.start_byte())
        };
        let is_repeated = ancestors(node)
            .any(|it| is_field(it, "body") && it.parent().is_some_and(|it| self.is_loop(it)));
        holder.is_some_and(|it| is_value(it) && !self.is_loop(it)) && !is_repeated
    }

    fn other_numbers(&mut self, node: Node<'a>) {
        let Some((digits, suffix)) = number(self.reader, node) else { return };
        let Some(value) = digits.parse::<f64>().ok().filter(|it| it.abs() < 1e15) else { return };
        let kind = if self.is_starting_value(node) { StartingValue } else { Number };
        let what = if kind == Number { "" } else { " as a starting value" };
        let known = self.numbers.iter().filter_map(|it| it.parse::<f64>().ok());
        let known: Vec<_> = known.filter(|it| *it != value).take(MAX_OTHER_NUMBERS).collect();
        let near =
            [value - 1.0, value + 1.0].map(|it| (it, if kind == Number { Common } else { Usual }));
        let far = [0.0, 1.0].into_iter().chain(known).map(|it| (it, Uncommon));
        let scaled = [value * 10.0, value / 10.0].map(|it| (it, Rare));
        let scaled = scaled.into_iter().filter(|(it, _)| value >= 10.0 && it.fract() == 0.0);
        let follows_minus = self.source()[..node.start_byte()].ends_with('-');
        for (other, odds) in near.into_iter().chain(far).chain(scaled).filter(|it| it.0 != value) {
            let point = if digits.contains('.') && other.fract() == 0.0 { ".0" } else { "" };
            let text = format!("{}{point}{suffix}", (other * 1e9).round() / 1e9);
            let text = if other < 0.0 && follows_minus { format!("({text})") } else { text };
            let mistake = format!("{value} where {other} is needed{what}");
            let start = node.start_byte() + self.text(node).find(digits).unwrap_or(0);
            let bytes = start..start + digits.len() + suffix.len();
            self.replace_in_family(Label(odds, kind, &mistake), bytes, &text, mistake.clone());
        }
    }

    fn other_boolean(&mut self, node: Node) {
        let [yes, no] = self.edits.booleans;
        let text = self.text(node);
        if node.child_count() == 0 && [yes, no].contains(&text) && !node.kind().contains("string") {
            let label = Label(Common, Number, "true and false the wrong way round");
            let function =
                ancestors(node).find(|it| self.is_function(*it)).map(|it| it.start_byte());
            let other = if text == yes { no } else { yes };
            self.replace_in_family(
                label,
                node.byte_range(),
                other,
                format!("booleans {function:?}"),
            );
        }
    }

    fn other_names(&mut self, node: Node<'a>) {
        let name = self.text(node);
        let is_declared =
            binder(node, self.table).is_some_and(|it| !has_kind(it, &self.table.assigners));
        let is_member =
            ["attribute", "field", "name", "declarator"].iter().any(|it| is_field(node, it));
        let own = self.scopes.find(name, node);
        if is_field(node, "function")
            || is_field(node, "name")
                && node.parent().is_some_and(|it| it.child_by_field_name("arguments").is_some())
        {
            return self.other_functions(node);
        }
        if is_declared || is_member || own.is_some_and(|it| it.node == node) {
            return;
        }
        let is_misspelt = |other: &str| strsim::damerau_levenshtein(name, other) <= name.len() / 3;
        let near = self.scopes.near(node).into_iter().filter(|it| it.name != name);
        let others: Vec<_> = match own {
            Some(own) => {
                near.filter(|it| it.kind == own.kind).map(|it| (it.name, Uncommon)).collect()
            }
            // A compiler would have refused the name, so it is a library's.
            None if !self.edits.has_unchecked_names
                || is_field(node, "object") && !near.clone().any(|it| is_misspelt(it.name)) =>
            {
                Vec::new()
            }
            None => near
                .map(|it| (it.name, if is_misspelt(it.name) { Usual } else { Uncommon }))
                .collect(),
        };
        let is_known = own.is_some();
        let mistake = if is_known { "the wrong variable" } else { "a name that is not defined" };
        let function = ancestors(node).find(|it| self.is_function(*it)).map(|it| it.start_byte());
        for (other, odds) in others {
            // A variable that is wrong in the whole function would only be a renamed one.
            let place = if is_known { Some(self.line_start(node)) } else { function };
            let family = format!("{name} {other} {place:?}");
            self.replace_in_family(
                Label(odds, Variable, mistake),
                node.byte_range(),
                other,
                family,
            );
        }
    }

    fn other_functions(&mut self, callee: Node) {
        let name = self.text(callee);
        let count = callee
            .parent()
            .and_then(|it| it.child_by_field_name("arguments"))
            .map(|it| it.named_child_count());
        let is_own = self.scopes.functions.iter().any(|it| it.0 == name);
        let fits = |(other, parameters): &&(&str, usize)| {
            Some(*parameters) == count
                && (is_own || strsim::damerau_levenshtein(name, other) <= name.len() / 3)
        };
        let others: Vec<_> = self.scopes.functions.iter().filter(fits).map(|it| it.0).collect();
        self.replace(Label(Uncommon, Call, "a call of the wrong function"), callee, others);
        let related: Vec<_> = related_functions(name).collect();
        self.replace(Label(Common, Call, "a call of the wrong function"), callee, related);
    }

    /// What the function around this place might have to return.
    pub fn returnable_values(&self, place: Node<'a>) -> Vec<String> {
        let function = ancestors(place).find(|it| self.is_function(*it));
        let returns = function
            .into_iter()
            .flat_map(descendants)
            .filter(|it| it.kind().starts_with("return_"));
        let returned = returns.filter_map(|it| it.named_child(0)).map(|it| self.text(it));
        let near = self.scopes.near(place);
        let collections = near.iter().filter(|it| it.is_parameter && !self.table.length.is_empty());
        let lengths = collections.map(|it| self.table.length.replace("{name}", it.name));
        let plain =
            near.iter().map(|it| it.name).chain(self.edits.booleans).chain(["0", "1", "-1"]);
        let mut values: Vec<_> = lengths.chain(plain.chain(returned).map(str::to_owned)).collect();
        values.extend_from_slice(&self.table.plain_values);
        let is_test =
            |it: &Node<'a>| self.binary(*it).is_some_and(|it| it.1 == "in" || is_comparison(it.1));
        let tests = function.into_iter().flat_map(descendants).filter(is_test);
        values.extend(tests.take(MAX_TESTS).map(|it| self.text(it).to_owned()));
        values
    }

    /// One more or one less, the absolute value, or the opposite.
    fn adjusted(&mut self, node: Node<'a>, parent: Node<'a>) {
        let is_computed = self.binary(node).is_some_and(|it| is_arithmetic(it.1));
        let variable = self
            .scopes
            .find(self.text(node), node)
            .filter(|it| is_name(node) && it.kind.is_empty());
        let is_call = node.child_by_field_name("arguments").is_some();
        if !is_computed && !is_call && variable.is_none() {
            return;
        }
        let operator = self.binary(parent).map(|it| it.1);
        let is_stored = has_kind(parent, &self.table.binders)
            && (is_field(node, "value") || is_field(node, "right"));
        let is_index =
            is_field(node, "index") || is_field(node, "subscript") || parent.kind() == "slice";
        let is_passed = self.edits.value_holders.contains(&parent.kind()) && !self.is_block(parent);
        let (odds, kind): (_, SlipKind) = match operator {
            _ if is_stored && !self.is_loop(parent) || is_index || is_passed => {
                (Common, Arithmetic)
            }
            Some(operator) if is_comparison(operator) => (Rare, SlipKind::Comparison),
            Some(operator) if is_arithmetic(operator) && operator != "+" && operator != "-" => {
                (Rare, Arithmetic)
            }
            _ => return,
        };
        let text = self.text(node);
        // In `middle + 2`, it is better to change the number.
        let ends_with_step =
            self.binary(node).is_some_and(|it| matches!(it.1, "+" | "-") && self.is_number(it.2));
        for step in ["+ 1", "- 1"].into_iter().filter(|_| !ends_with_step) {
            let label = Label(odds, kind, "a value that is off by one");
            match operator.filter(|it| is_arithmetic(it)) {
                Some(_) => self.replace(label, node, [format!("({text} {step})")]),
                None => self.change(
                    label,
                    [Change::new(node.end_byte()..node.end_byte(), format!(" {step}"))],
                ),
            }
        }
        if !is_index && !self.table.absolute_value.is_empty() {
            let signs =
                [self.table.absolute_value.replace("{}", text), format!("-{}", self.operand(node))];
            let count = if odds == Common { 2 } else { 1 };
            self.replace(
                Label(Rare, Arithmetic, "a value with the wrong sign"),
                node,
                signs.into_iter().take(count),
            );
        }
    }

    /// Leaves out a call that only adjusts a value, or swaps two arguments.
    fn arguments(&mut self, call: Node<'a>) {
        let Some(list) = call.child_by_field_name("arguments") else { return };
        if let Some(plain) = without_adjusting_call(self.reader, call) {
            self.replace(Label(Uncommon, Call, "a call too many"), call, [plain]);
        }
        let arguments: Vec<_> = list.named_children(&mut list.walk()).collect();
        let reader = self.reader;
        for pair in arguments.windows(2).filter(|pair| !reader.is_string(pair[0])) {
            let swap = |at: usize| Change::new(pair[at].byte_range(), self.text(pair[1 - at]));
            self.change(
                Label(Uncommon, Call, "two arguments in the wrong order"),
                [swap(0), swap(1)],
            );
        }
    }
}
