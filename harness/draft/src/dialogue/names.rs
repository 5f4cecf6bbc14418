//! Names the variables of a dialogue after the solution's prompts.

use viva_model::call::Value;

use super::layout::Layout;

/// These say nothing about a value, or mean something else in a `where`.
const NOT_NAMES: &str = "a an the your you my me it is are was do does to of in on for and or not \
    please enter type input give insert write read provide choose what which how many much next \
    now here first second third another one two three four five separated by space spaces comma \
    commas whole len sum min max abs true false none null nan inf set want like would quit stop end";

/// `questions` has what was printed before each line of the first example.
pub fn add_names(layout: &mut Layout, questions: &[String]) {
    let mut taken: Vec<String> = Vec::new();
    for index in 0..layout.columns.len() {
        let columns = &layout.columns;
        let is_count = columns.iter().flat_map(|it| &it.levels).any(|it| it.count == Some(index));
        let is_alone = columns.iter().filter(|it| it.group == columns[index].group).count() == 1;
        let usual = match &layout.rows[0][index] {
            _ if is_count => "n m k",
            Value::List(_) => "items",
            Value::Text(text) if text.contains(' ') => "line",
            Value::Text(text) if text.contains(char::is_alphanumeric) => "word",
            Value::Text(_) => "sign",
            _ => "a b c d e f g h",
        };
        let asked = subject(&questions[layout.first_lines[index]]);
        let asked = asked.filter(|_| is_alone && !is_count && usual != "items");
        let names: Vec<_> =
            asked.as_deref().unwrap_or(usual).split(' ').map(str::to_owned).collect();
        let numbered = (2..).map(|number| format!("{}{number}", names[0]));
        let name = names.iter().cloned().chain(numbered).find(|it| !taken.contains(it));
        taken.push(name.expect("numbers do not run out"));
    }
    layout.columns.iter_mut().zip(taken).for_each(|(column, name)| column.name = name);
}

/// What a prompt asks for: "height", in "Enter the height in cm (1-99):".
fn subject(prompt: &str) -> Option<String> {
    let prompt = prompt.to_lowercase();
    let request = prompt.split(['(', '[']).next()?.split(" in ").next()?;
    let is_name = |word: &&str| {
        (2..=16).contains(&word.len())
            && word.is_ascii()
            && !NOT_NAMES.split(' ').any(|it| it == *word)
    };
    request.split(|c: char| !c.is_alphabetic()).rfind(is_name).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::subject;

    #[test]
    fn a_prompt_names_its_value_if_it_can() {
        assert_eq!(subject("Enter the height in cm (1-99): ").as_deref(), Some("height"));
        assert_eq!(subject("Which month do you want? ").as_deref(), Some("month"));
        for prompt in ["> ", "Max: ", "数を入力: ", ""] {
            assert_eq!(subject(prompt), None);
        }
    }
}
