//! Every page can be reached, and every link within the repository has its file and its heading.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use bardo_tests::repo;

/// A page without its fenced blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

#[test]
fn every_link_leads_somewhere_and_every_page_has_one() {
    let mut reached = BTreeSet::new();
    let (mut to_read, mut broken) = (vec![repo("README.md")], Vec::new());
    while let Some(page) = to_read.pop() {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = |target: &PathBuf| {
                anchor.is_empty() || anchors(target).iter().any(|other| other == anchor)
            };
            match target.canonicalize().ok().filter(has_anchor) {
                Some(next) if is_page(&next) && reached.insert(next.clone()) => to_read.push(next),
                Some(_) => {}
                None => broken.push(format!("{}: {link}", page.display())),
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    let files = ["docs", "docs/start"].into_iter().flat_map(|it| repo(it).read_dir().unwrap());
    let files = files.map(|entry| entry.unwrap().path().canonicalize().unwrap());
    let unlinked: Vec<_> = files.filter(|file| is_page(file) && !reached.contains(file)).collect();
    assert!(unlinked.is_empty(), "no link leads to {unlinked:#?}");
}
