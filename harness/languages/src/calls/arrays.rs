//! Fits the arguments of a call to a function's parameters. A function with C arrays has further
//! parameters, for their lengths and for its results.

use viva_model::call::{CallEnd, CallResult, Value, plain_name};

use super::signature::{Function, Misfit, Type, Variable};
use super::wire::write_value;

/// All assignments of roles are tried, so there is a limit.
const MAX_PARAMETERS: usize = 10;
/// The room in an array that a function fills.
const ROOM_FOR_RESULTS: usize = 4096;

/// An argument of a call.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Value(&'a Value),
    /// The number and the type of a variable.
    Variable(i64, &'a Type),
}

/// How a call fits a function.
#[derive(Default)]
pub struct Fit {
    /// A value for each parameter. If the function returns an array, there follows the position of
    /// the parameter that receives its length, or -1.
    pub words: String,
    /// How many arguments are not of the type of their parameter.
    pub conversions: usize,
    arguments: usize,
    /// The role of each parameter that the driver reports after the call.
    reported: Vec<Role>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The argument at this position.
    Argument(usize),
    /// A pointer to the argument at this position.
    PointerTo(usize),
    /// The function fills it with its result.
    TextResult,
    ListResult,
    NumberResult,
    /// The function fills it with the length of the array that it returns.
    ReturnedLength,
    Length,
}

pub fn fit(function: &Function, given: &[Given]) -> Result<Fit, Misfit> {
    let parameters = &function.parameters;
    let has_pointers = parameters.iter().any(|it| it.kind.target().is_some());
    let may_have_more = has_pointers && (given.len()..=MAX_PARAMETERS).contains(&parameters.len());
    if parameters.len() == given.len() {
        return fit_without(function, given, 0);
    } else if !may_have_more {
        let has_unknown = parameters.iter().any(|it| it.kind == Type::Unknown);
        return Err(if has_unknown {
            unclear("has a type that viva does not know")
        } else {
            Misfit::Wrong
        });
    }
    let choices = (0..1u32 << parameters.len())
        .filter(|extra| extra.count_ones() as usize == parameters.len() - given.len());
    let (mut fits, mut misfit) = (Vec::new(), Misfit::Wrong);
    for extra in choices {
        match fit_without(function, given, extra) {
            Ok(fit) => fits.push((likelihood(parameters, extra), fit)),
            Err(Misfit::Wrong) => {}
            Err(unclear) => misfit = unclear,
        }
    }
    fits.sort_by_key(|(likelihood, _)| *likelihood);
    match (fits.pop(), fits.pop()) {
        (Some(best), Some(second)) if best.0 == second.0 => {
            Err(unclear("may or may not be a length"))
        }
        (best, _) => best.map(|(_, fit)| fit).ok_or(misfit),
    }
}

fn unclear(what: &str) -> Misfit {
    Misfit::Unclear(format!("one of its parameters {what}"))
}

/// How much the parameters in the bit set `extra` look like lengths and results.
fn likelihood(parameters: &[Variable], extra: u32) -> i32 {
    let score = |index: usize| {
        let Variable { name, kind, bounds_a_loop, .. } = &parameters[index];
        let name = plain_name(name);
        let has = |words: &[&str]| i32::from(words.iter().any(|word| name.contains(word)));
        let is = |words: &[&str]| i32::from(words.contains(&name.as_str()));
        if kind.target().is_some() {
            return index as i32 + 9 * has(&["out", "dest", "dst", "res", "buf"]);
        }
        let follows_array = index > 0 && parameters[index - 1].kind.target().is_some();
        6 * has(&["len", "size", "rows", "cols", "columns"])
            + 4 * i32::from(*bounds_a_loop)
            + 3 * i32::from(follows_array)
            + 2 * is(&["n", "m", "count", "sz"])
            - 4 * (has(&["key", "target", "val", "item"]) + is(&["x", "k"]))
    };
    (0..parameters.len()).filter(|index| extra >> index & 1 == 1).map(score).sum()
}

/// Gives the arguments to the parameters that are not in the bit set `extra`.
fn fit_without(function: &Function, given: &[Given], extra: u32) -> Result<Fit, Misfit> {
    let mut fit = Fit { arguments: given.len(), ..Fit::default() };
    let mut arguments = given.iter().enumerate();
    let (mut filled, mut lengths) = (Vec::new(), Lengths::default());
    for (index, parameter) in function.parameters.iter().enumerate() {
        let mut word = String::new();
        let is_extra = index < MAX_PARAMETERS && extra >> index & 1 == 1;
        let role = match (!is_extra).then(|| arguments.next()).flatten() {
            None => extra_role(function, parameter)?,
            Some((position, Given::Variable(number, kind))) => {
                if !kind.is_object() || **kind != parameter.kind {
                    let is_wrong = kind.is_object() && parameter.kind.is_data();
                    return Err(if is_wrong {
                        Misfit::Wrong
                    } else {
                        unclear("has another type than the variable")
                    });
                }
                word = format!(" v{number}");
                Role::Argument(position)
            }
            Some((position, Given::Value(value))) => {
                let (role, converted) = pass(parameter, value, position)?;
                fit.conversions += usize::from(converted != **value);
                if parameter.kind.target().is_some() && role == Role::Argument(position) {
                    lengths.add(&converted)?;
                }
                write_value(&mut word, &converted);
                role
            }
        };
        filled.push((role, word));
    }
    let roles: Vec<_> = filled.iter().map(|(role, _)| *role).collect();
    let mut lengths = lengths.for_roles(&roles)?.into_iter();
    check_results(function, &roles)?;
    for ((role, word), parameter) in filled.into_iter().zip(&function.parameters) {
        fit.words += &match role {
            Role::Argument(_) | Role::PointerTo(_) => word,
            Role::Length => format!(" i{}", lengths.next().unwrap_or_default()),
            Role::TextResult => " s".to_owned(),
            Role::ListResult => format!(" l{ROOM_FOR_RESULTS}{}", " i0".repeat(ROOM_FOR_RESULTS)),
            Role::NumberResult | Role::ReturnedLength => " l1 i0".to_owned(),
        };
        fit.reported.extend(parameter.can_change.then_some(role));
    }
    if returns_array(function) {
        let position = roles.iter().position(|role| *role == Role::ReturnedLength);
        fit.words += &format!(" i{}", position.map_or(-1, |position| position as i64));
    }
    Ok(fit)
}

fn pass(parameter: &Variable, value: &Value, position: usize) -> Result<(Role, Value), Misfit> {
    let is_single = matches!(value, Value::Int(_) | Value::Float(_) | Value::Bool(_));
    if is_single && parameter.kind.target().is_some() && !parameter.is_indexed {
        let pointer = parameter.kind.convert(&Value::List(vec![value.clone()]))?;
        return Ok((Role::PointerTo(position), pointer));
    }
    Ok((Role::Argument(position), parameter.kind.convert(value)?))
}

fn returns_array(function: &Function) -> bool {
    function.result.kind.target().is_some_and(|item| *item != Type::Byte)
}

fn extra_role(function: &Function, parameter: &Variable) -> Result<Role, Misfit> {
    match (&parameter.kind, parameter.kind.target()) {
        (Type::Int { .. }, _) => Ok(Role::Length),
        (Type::Unknown, _) | (_, Some(Type::Pointer(_))) => Err(unclear("has no clear purpose")),
        _ if !parameter.can_change => Err(Misfit::Wrong),
        (_, Some(Type::Byte)) => Ok(Role::TextResult),
        (_, Some(_)) if parameter.is_indexed => Ok(Role::ListResult),
        (_, Some(_)) if returns_array(function) => Ok(Role::ReturnedLength),
        (_, Some(_)) => Ok(Role::NumberResult),
        (_, None) => Err(Misfit::Wrong),
    }
}

/// Refuses the combinations of results whose meaning only the function's author knows.
fn check_results(function: &Function, roles: &[Role]) -> Result<(), Misfit> {
    let count = |role| roles.iter().filter(|it| **it == role).count();
    let is_void = function.result.kind == Type::Void;
    let is_clear = match [Role::TextResult, Role::ListResult, Role::NumberResult].map(count) {
        [0, 0, 0] => count(Role::ReturnedLength) <= 1,
        [1, 0, 0] => is_void || function.result.kind.target().is_some(),
        [0, 1, 0] => matches!(function.result.kind, Type::Int { .. }),
        [0, 1, 1] | [0, 0, _] => is_void,
        _ => false,
    };
    if is_clear {
        Ok(())
    } else {
        Err(unclear("seems to be for a result, but viva cannot tell how to read it"))
    }
}

/// The lengths of the arguments that become C arrays.
#[derive(Default)]
struct Lengths {
    /// The numbers of items, or of rows.
    outer: Vec<usize>,
    /// Those, each followed by the length of its rows if it has rows.
    all: Vec<usize>,
    texts: Vec<usize>,
}

impl Lengths {
    fn add(&mut self, value: &Value) -> Result<(), Misfit> {
        let Some(items) = value.items() else {
            self.texts.extend(if let Value::Text(text) = value { Some(text.len()) } else { None });
            return Ok(());
        };
        let mut rows: Vec<_> = items.iter().filter_map(|row| Some(row.items()?.len())).collect();
        rows.dedup();
        if rows.len() > 1 {
            return Err(unclear("is a C array, whose rows cannot have different lengths"));
        }
        self.outer.push(items.len());
        self.all.extend([items.len()].into_iter().chain(rows));
        Ok(())
    }

    /// A value for each parameter that is a length.
    fn for_roles(self, roles: &[Role]) -> Result<Vec<usize>, Misfit> {
        let wanted = roles.iter().filter(|role| **role == Role::Length).count();
        // Beside a text to fill, a number may be the room in that.
        let texts = if roles.contains(&Role::TextResult) { Vec::new() } else { self.texts };
        let choices = if self.all.is_empty() { vec![texts] } else { vec![self.all, self.outer] };
        let is_uniform =
            choices[0].first().is_some_and(|first| choices[0].iter().all(|it| it == first));
        match choices.iter().find(|lengths| lengths.len() == wanted) {
            Some(lengths) => Ok(lengths.clone()),
            None if wanted == 0 => Ok(Vec::new()),
            None if is_uniform && (wanted == 1 || choices[0] == [0] && wanted == 2) => {
                Ok(vec![choices[0][0]; wanted])
            }
            None => Err(unclear("may be a length, but viva cannot tell of what")),
        }
    }
}

impl Fit {
    /// Moves a result that the function left in a parameter to where a returned one is. Returns the
    /// arguments after the call, with `None` for those that cannot have changed.
    pub fn restore(&self, result: &mut CallResult) -> Vec<Option<Value>> {
        let mut arguments = vec![None; self.arguments];
        let (mut numbers, mut list) = (Vec::new(), None);
        for (role, value) in self.reported.iter().zip(result.arguments.drain(..)) {
            let first = value.items().and_then(|items| items.first().cloned());
            match *role {
                Role::Argument(position) => arguments[position] = Some(value),
                Role::PointerTo(position) => arguments[position] = first,
                Role::TextResult => result.end = CallEnd::Returned(value),
                Role::ListResult => list = Some(value),
                Role::NumberResult => numbers.extend(first),
                Role::ReturnedLength | Role::Length => {}
            }
        }
        if !numbers.is_empty() {
            let value = if numbers.len() == 1 { numbers.remove(0) } else { Value::Tuple(numbers) };
            result.end = CallEnd::Returned(value);
        }
        if let (Some(Value::List(mut items)), CallEnd::Returned(Value::Int(count))) =
            (list, &result.end)
        {
            let is_too_long = *count > items.len() as i64;
            items.truncate(usize::try_from(*count).unwrap_or(0));
            let value = if is_too_long {
                Value::Unreadable("long array".into())
            } else {
                Value::List(items)
            };
            result.end = CallEnd::Returned(value);
        }
        arguments
    }
}
