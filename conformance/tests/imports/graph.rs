//! Which file of a crate uses which. A name counts for the file that defines it, whoever re-exports it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::source::{Path, Source};

/// For each file, the files that it uses, with one name from each.
pub struct Graph(pub BTreeMap<String, BTreeMap<String, String>>);

impl Graph {
    /// Reads a crate from its root file. `read` takes paths from the root's folder.
    pub fn of_crate(root: &str, read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut modules = Modules::default();
        modules.load(Path::new(), root.into(), &read(root).expect("the crate has a root"), read);
        let edges = modules.0.iter().map(|(module, (file, source))| {
            let used = source.uses.iter().filter_map(|path| match modules.resolve(module, path, &mut Seen::new())? {
                Found::Item(other) if other != *module => Some((modules.0[&other].0.clone(), path.join("::"))),
                _ => None,
            });
            (file.clone(), used.collect())
        });
        Self(edges.collect())
    }

    /// Every use, as the user, the file that it uses, and a name.
    pub fn edges(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.0.iter().flat_map(|(from, used)| used.iter().map(move |(to, name)| (&**from, &**to, &**name)))
    }

    /// The graph in which these files are one, with this name.
    pub fn merge(&self, files: &[&str], name: &str) -> Self {
        let node = |file: &str| if files.contains(&file) { name } else { file }.to_owned();
        let mut merged: BTreeMap<_, _> = self.0.keys().map(|file| (node(file), BTreeMap::new())).collect();
        for (from, to, item) in self.edges().filter(|(from, to, _)| node(from) != node(to)) {
            merged.entry(node(from)).or_default().insert(node(to), item.into());
        }
        Self(merged)
    }

    /// A shortest circle through each file that is in one, unless an earlier circle shows that file.
    pub fn circles(&self) -> Vec<String> {
        let mut shown = BTreeSet::new();
        let mut circles = Vec::new();
        for start in self.0.keys() {
            let Some(circle) = self.circle_through(start).filter(|_| !shown.contains(&**start)) else { continue };
            let steps = circle.windows(2).map(|pair| format!(" -> {} ({})", pair[1], self.0[pair[0]][pair[1]]));
            circles.push(format!("{start}{}", steps.collect::<String>()));
            shown.extend(circle);
        }
        circles
    }

    fn circle_through<'a>(&'a self, start: &'a str) -> Option<Vec<&'a str>> {
        let (mut routes, mut reached) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(route) = routes.pop_front() {
            for next in self.0[*route.last()?].keys().filter(|&next| reached.insert(next)) {
                let longer = [&route[..], &[next]].concat();
                if next == start {
                    return Some(longer);
                }
                routes.push_back(longer);
            }
        }
        None
    }
}

/// The file and the source of each module.
#[derive(Default)]
struct Modules(BTreeMap<Path, (String, Source)>);

enum Found {
    Module(Path),
    /// An item of this module.
    Item(Path),
    /// Something from another crate.
    Foreign,
}

/// The names that one search has already looked up in each module. Globs may open one another.
type Seen = BTreeSet<(Path, String)>;

impl Modules {
    fn load(&mut self, module: Path, file: String, text: &str, read: &dyn Fn(&str) -> Option<String>) {
        let source = Source::parse(text);
        for child in &source.children {
            let child = [&module[..], std::slice::from_ref(child)].concat();
            // With neither file, `#[path]` takes the module from another crate, and it is checked there.
            for file in [".rs", "/mod.rs"].map(|ending| child.join("/") + ending) {
                read(&file).inspect(|text| self.load(child.clone(), file, text, read));
            }
        }
        self.0.insert(module, (file, source));
    }

    fn resolve(&self, from: &Path, path: &[String], seen: &mut Seen) -> Option<Found> {
        let mut module = from.clone();
        for (position, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                name => match self.look_up(&module, name, position + 1 == path.len(), seen) {
                    Some(Found::Module(inner)) => module = inner,
                    // A macro may make an item whose name it was never given.
                    None if position > 0 => return Some(Found::Item(module)),
                    found => return found,
                },
            }
        }
        Some(Found::Module(module))
    }

    /// A module may share its name with a function or a macro. Only the last segment of a path can mean those.
    fn look_up(&self, module: &Path, name: &str, is_last: bool, seen: &mut Seen) -> Option<Found> {
        let source = &self.0[module].1;
        let child = Some([&module[..], &[name.into()]].concat()).filter(|child| self.0.contains_key(child));
        if !is_last && child.is_some() {
            return child.map(Found::Module);
        }
        if source.items.contains(name) {
            return Some(Found::Item(module.clone()));
        }
        if !seen.insert((module.clone(), name.into())) {
            return None;
        }
        if let Some((_, path)) = source.imports.iter().find(|(imported, _)| imported == name) {
            return self.resolve(module, path, seen).or(Some(Found::Foreign));
        }
        let through_glob = |glob: &Path| match self.resolve(module, glob, &mut seen.clone())? {
            Found::Module(opened) => self.look_up(&opened, name, is_last, seen),
            _ => None,
        };
        (child.map(Found::Module))
            .or_else(|| source.globs.iter().find_map(through_glob))
            .or_else(|| source.macro_words.contains(name).then(|| Found::Item(module.clone())))
    }
}
