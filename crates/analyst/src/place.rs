//! Where a manifest sits among the other files, when that is known.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Paths only relate within one tree: 0 is the loose files, and each zip is another.
    pub tree: usize,
    pub folders: Vec<String>,
}

impl Place {
    pub fn of_file(tree: usize, path: &str) -> Self {
        Self { tree, folders: Vec::new() }.join(path).join("..")
    }

    pub fn join(&self, relative: &str) -> Self {
        let mut folders = self.folders.clone();
        for step in relative.split(['/', '\\']) {
            match step {
                "" | "." => {}
                ".." if folders.last().is_some_and(|last| last != "..") => drop(folders.pop()),
                _ => folders.push(step.into()),
            }
        }
        Self { tree: self.tree, folders }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.tree == other.tree && other.folders.starts_with(&self.folders)
    }

    /// 0 across trees, and higher the more leading folders the two share.
    pub fn closeness(&self, other: &Self) -> usize {
        if self.tree != other.tree {
            return 0;
        }
        1 + self.folders.iter().zip(&other.folders).take_while(|(a, b)| a == b).count()
    }
}
