//! Reads a sweep's parameters from the labels of its pictures.

use crate::values::panel::{Parameter, Widget};

/// A menu longer than this is easier to use as a slider.
const LONGEST_MENU: usize = 30;

fn parameter(labels: &[&str]) -> Parameter {
    let prefix = labels[0].find(" = ").map(|end| &labels[0][..end + 3]);
    let prefix = prefix.filter(|prefix| labels.iter().all(|label| label.starts_with(prefix))).unwrap_or("");
    let values: Vec<_> = labels.iter().map(|label| label[prefix.len()..].replace('\n', ", ")).collect();
    let widget = if values == ["false", "true"] || values == ["true", "false"] {
        Widget::TickBox
    } else if values.len() > LONGEST_MENU || values.iter().all(|value| value.parse::<f64>().is_ok()) {
        Widget::Slider
    } else {
        Widget::Menu
    };
    Parameter { name: prefix.trim_end_matches(" = ").into(), widget, values }
}

/// One for each line of the labels, if they are every combination in order.
fn by_line(labels: &[&str]) -> Option<Vec<Parameter>> {
    let lines: Vec<Vec<_>> = labels.iter().map(|label| label.lines().collect()).collect();
    let (mut parameters, mut stride) = (Vec::new(), 1);
    for line in (0..lines[0].len()).rev() {
        let texts = lines.iter().map(|own| own.get(line).copied()).collect::<Option<Vec<_>>>()?;
        let mut values: Vec<_> = texts.iter().copied().step_by(stride).collect();
        values.truncate(1 + values[1..].iter().take_while(|value| **value != values[0]).count());
        let is_regular =
            texts.iter().enumerate().all(|(at, text)| *text == values[at / stride % values.len()]);
        parameters.insert(0, is_regular.then(|| parameter(&values))?);
        stride *= values.len();
    }
    (stride == labels.len() && lines.iter().all(|own| own.len() == parameters.len())).then_some(parameters)
}

/// There must be a label.
pub fn of(labels: &[&str]) -> Vec<Parameter> {
    by_line(labels).unwrap_or_else(|| vec![parameter(labels)])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(labels: &[&str]) -> Vec<String> {
        let describe = |it: Parameter| format!("{} {:?} {}", it.name, it.widget, it.values.join("|"));
        of(labels).into_iter().map(describe).collect()
    }

    #[test]
    fn each_line_of_a_full_grid_is_a_parameter() {
        let labels =
            ["f = LESS\nc = false", "f = LESS\nc = true", "f = EQUAL\nc = false", "f = EQUAL\nc = true"];
        assert_eq!(read(&labels), ["f Menu LESS|EQUAL", "c TickBox false|true"]);
        assert_eq!(read(&["w = 0.5", "w = 1.0"]), ["w Slider 0.5|1.0"]);
    }

    #[test]
    fn other_labels_are_one_parameter() {
        assert_eq!(read(&["1", "2", "1"]), [" Slider 1|2|1"]);
        assert_eq!(read(&["a\n1", "a\n2", "b\n1"]), [" Menu a, 1|a, 2|b, 1"]);
        assert_eq!(read(&["", ""]), [" Menu |"]);
    }
}
