//! Reads from one Rust file what it declares and which paths it uses.
//!
//! It works on tokens, so that the bodies of macros count too. Items under `#[cfg(test)]` are left out.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::UseTree;

/// The segments of a path, such as `["crate", "base", "Pool"]`.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct Source {
    /// The modules that have files of their own.
    pub children: Vec<String>,
    /// The names of its items.
    pub items: BTreeSet<String>,
    /// The words given to macros among its items, any of which may name a new item.
    pub macro_words: BTreeSet<String>,
    /// The names that `use` brings in or re-exports.
    pub imports: Vec<(String, Path)>,
    /// What `use …::*` opens.
    pub globs: Vec<Path>,
    /// The paths that it depends on. A re-export alone is no dependency.
    pub uses: BTreeSet<Path>,
}

/// Where a run of tokens lies.
#[derive(Clone, Copy)]
struct Place {
    among_items: bool,
    /// How many `mod name { … }` are around it.
    inline_modules: usize,
}

const DEFINING: [&str; 8] = ["const", "enum", "fn", "static", "struct", "trait", "type", "union"];

impl Source {
    pub fn parse(text: &str) -> Self {
        let mut source = Self::default();
        source.read(text.parse().expect("the file is Rust"), Place { among_items: true, inline_modules: 0 });
        source
    }

    fn read(&mut self, stream: TokenStream, place: Place) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let mut at = 0;
        while at < tokens.len() {
            at += self.read_one(&tokens[..at], &tokens[at..], place);
        }
    }

    /// Reads what `rest` starts with, and returns how many tokens that was.
    fn read_one(&mut self, before: &[TokenTree], rest: &[TokenTree], place: Place) -> usize {
        use TokenTree::{Group, Ident};
        match rest {
            [hash, Group(attribute), ..] if is(hash, '#') => match attribute.to_string().replace(' ', "").as_str() {
                text if text == "[cfg(test)]" || text.starts_with("[cfg(all(test,") => {
                    1 + rest.iter().position(ends_item).unwrap_or(rest.len())
                }
                _ => 2,
            },
            [Ident(word), Ident(name), Group(body), ..] if word == "mod" => {
                self.items.insert(name.to_string());
                self.read(body.stream(), Place { inline_modules: place.inline_modules + 1, ..place });
                3
            }
            [Ident(word), Ident(name), ..] if word == "mod" => {
                self.children.push(name.to_string());
                2
            }
            [Ident(word), next, ..] if word == "use" && !is(next, '<') => {
                let end = rest.iter().position(|token| is(token, ';')).expect("a `use` ends");
                let tree = rest[1..end].iter().filter(|token| !is(token, '$')).cloned().collect();
                let is_public = matches!(before, [.., Ident(word)] | [.., Ident(word), Group(_)] if word == "pub");
                // A `use` in a macro's body may not parse before the macro is expanded.
                match syn::parse2(tree) {
                    Ok(tree) => self.import(&tree, Path::new(), is_public, place),
                    Err(_) => return 1,
                }
                end
            }
            [Ident(word), bang, Ident(name), ..] if word == "macro_rules" && is(bang, '!') => {
                self.items.insert(name.to_string());
                3
            }
            [Ident(name), ..] => {
                if place.among_items && matches!(before, [.., Ident(word)] if DEFINING.iter().any(|it| word == it)) {
                    self.items.insert(name.to_string());
                }
                let (path, length) = leading_path(rest);
                if names_an_item(before, &path, &rest[length..]) {
                    self.uses.insert(relative_to_file(path, place));
                }
                length
            }
            [Group(group), ..] => {
                if place.among_items && before.last().is_some_and(|token| is(token, '!')) {
                    collect_words(group.stream(), &mut self.macro_words);
                }
                self.read(group.stream(), Place { among_items: false, ..place });
                1
            }
            _ => 1,
        }
    }

    fn import(&mut self, tree: &UseTree, mut path: Path, is_public: bool, place: Place) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_public, place);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), is_public, place));
            }
            UseTree::Glob(_) => return self.globs.push(relative_to_file(path, place)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        let path = relative_to_file(path, place);
        if !is_public {
            self.uses.insert(path.clone());
        }
        self.imports.extend(alias.or(path.last().cloned()).map(|name| (name, path)));
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn ends_item(token: &TokenTree) -> bool {
    is(token, ';') || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// The path that the tokens start with, and how many of them it takes.
fn leading_path(tokens: &[TokenTree]) -> (Path, usize) {
    let (mut path, mut length) = (vec![tokens[0].to_string()], 1);
    while let [TokenTree::Punct(first), second, TokenTree::Ident(segment), ..] = &tokens[length..]
        && (first.as_char(), first.spacing()) == (':', Spacing::Joint)
        && is(second, ':')
    {
        path.push(segment.to_string());
        length += 3;
    }
    (path, length)
}

/// Whether a path can be more than a variable, a field, a method or the name that a function is being given.
fn names_an_item(before: &[TokenTree], path: &Path, after: &[TokenTree]) -> bool {
    let is_called = after.first().is_some_and(|token| {
        is(token, '!') || matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
    });
    let is_keyword = syn::parse_str::<syn::Ident>(&path[0]).is_err();
    match before {
        _ if path.len() > 1 => true,
        _ if is_keyword => false,
        [.., TokenTree::Ident(word)] if word == "fn" => false,
        [.., earlier, dot] if is(dot, '.') && !is(earlier, '.') => false,
        _ => is_called || path[0].starts_with(char::is_uppercase),
    }
}

/// Inside `mod name { … }`, `super` is the file itself.
fn relative_to_file(mut path: Path, place: Place) -> Path {
    let inside = path.iter().take(place.inline_modules).take_while(|segment| *segment == "super").count();
    path[..inside].fill("self".into());
    path
}

fn collect_words(stream: TokenStream, words: &mut BTreeSet<String>) {
    for token in stream {
        match token {
            TokenTree::Ident(word) => drop(words.insert(word.to_string())),
            TokenTree::Group(group) => collect_words(group.stream(), words),
            _ => {}
        }
    }
}
