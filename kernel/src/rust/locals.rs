//! evcxr refuses a cell whose variable it cannot keep: a closure, an iterator or a borrow.
//! Behind a macro it does not see the variable, which then simply ends with its cell.

use evcxr::Error;

/// The variable that an error is about, if keeping it is all that is wrong.
pub fn unkeepable(error: &Error) -> Option<String> {
    let message = match error {
        Error::CompilationErrors(errors) => errors.first()?.message(),
        other => other.to_string(),
    };
    let (name, rest) = message.strip_prefix("The variable `")?.split_once('`')?;
    rest.contains("persisted").then(|| name.into())
}

/// `None` if the cell has no plain `let` of that name.
pub fn hidden(code: &str, name: &str) -> Option<String> {
    let mut hidden = code.to_owned();
    for pattern in [name.to_owned(), format!("mut {name}")] {
        for next in [' ', ':', '='] {
            hidden = hidden.replace(
                &format!("let {pattern}{next}"),
                &format!("let shaderbook::local!({pattern}){next}"),
            );
        }
    }
    Some(hidden).filter(|hidden| hidden != code)
}
