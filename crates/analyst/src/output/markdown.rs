//! Keeps text from users' files as text in Markdown.

/// A code span, since renderers link bare URLs even when their punctuation is escaped.
pub fn code(text: &str) -> String {
    let visible: String = text.chars().map(visible).collect();
    let longest_run = visible.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || visible.is_empty() { " " } else { "" };
    format!("{fence}{padding}{visible}{padding}{fence}")
}

/// A sentence, with any word that could be markup or a link in a code span.
pub fn prose(text: &str) -> String {
    let is_plain = |word: &str| {
        let core = word.trim_end_matches(['.', ':', ';']);
        core.chars().all(|c| c.is_alphanumeric() || "-'\"(),".contains(c))
    };
    let words: Vec<_> = text.split_whitespace().collect();
    let runs = words.chunk_by(|a, b| is_plain(a) == is_plain(b)).map(|run| {
        let joined = run.join(" ");
        if run.iter().all(|word| is_plain(word)) { joined } else { code(&joined) }
    });
    runs.collect::<Vec<_>>().join(" ")
}

/// The cells are Markdown already.
pub fn table_row(cells: &[&str]) -> String {
    let mut row = String::from("|");
    for cell in cells {
        // Renderers disagree on whether `\\|` ends a cell, so a space keeps the two apart.
        row.push_str(&format!(" {} |", cell.replace("\\|", "\\ |").replace('|', "\\|")));
    }
    row + "\n"
}

pub fn table_head(titles: &[&str]) -> String {
    table_row(titles) + &table_row(&vec!["---"; titles.len()])
}

/// Line breaks would end the span, and direction overrides would reorder the text around it.
fn visible(character: char) -> char {
    match character {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_whitespace() => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
