//! One table, as HTML and as aligned text.

use std::fmt;

use super::html::escape;

#[derive(Default)]
pub struct TableCell {
    text: String,
    swatch: Option<[u8; 4]>,
}

impl TableCell {
    /// Text after a patch of this colour.
    pub fn colored(text: String, color: [u8; 4]) -> TableCell {
        TableCell { text, swatch: Some(color) }
    }
}

impl<T: Into<String>> From<T> for TableCell {
    fn from(text: T) -> TableCell {
        TableCell { text: text.into(), swatch: None }
    }
}

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<TableCell>>,
}

impl Table {
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<TableCell>>) -> Table {
        Table {
            headings: headings.iter().map(|heading| heading.to_string()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    pub fn html(&self) -> String {
        let cell = |tag: &str, inner: String| {
            format!(r#"<{tag} style="text-align:left;white-space:nowrap">{inner}</{tag}>"#)
        };
        let mut html = String::from(r#"<table style="margin:0.4em 0;table-layout:auto"><thead><tr>"#);
        html.extend(self.headings.iter().map(|heading| cell("th", escape(heading))));
        html += "</tr></thead><tbody>";
        for row in &self.rows {
            html += "<tr>";
            html.extend(row.iter().map(|TableCell { text, swatch }| {
                let swatch = swatch.map_or_default(|[red, green, blue, _]| {
                    format!(r#"<span style="background-color:rgb({red},{green},{blue});border:1px solid gray">&emsp;</span>&nbsp;"#)
                });
                cell("td", swatch + &text.split("; ").map(escape).collect::<Vec<_>>().join("<br>"))
            }));
            html += "</tr>";
        }
        html + "</tbody></table>"
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![self.headings.iter().collect::<Vec<_>>()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(|cell| &cell.text).collect()));
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.headings.len()).map(width).collect();
        let padded = lines.iter().map(|line| {
            let cells = line.iter().zip(&widths).map(|(text, width)| format!("{text:width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        });
        f.write_str(&padded.collect::<Vec<_>>().join("\n"))
    }
}
