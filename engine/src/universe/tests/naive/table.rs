//! A tidy `@TABLE`, read line by line for each cell. Its symmetry is `none`, `permute`, or a
//! rotation that may reflect. Its first line that matches must do so with one output.

use ahash::AHashMap;

use super::Law;

struct Table {
    variables: AHashMap<String, Vec<u8>>,
    lines: Vec<Vec<String>>,
}

impl Table {
    /// The output of `line`, if its entries match some order of `cells`, or with no
    /// `permute` that very order. `bound` has the variables that have been met.
    fn output<'a>(
        &self,
        line: &'a [String],
        cells: &[u8],
        permute: bool,
        bound: &[(&'a str, u8)],
    ) -> Option<u8> {
        let (entry, rest) = line.split_first()?;
        let value = bound
            .iter()
            .find(|(name, _)| name == entry)
            .map(|known| known.1);
        let value = value.or(entry.parse().ok());
        if rest.is_empty() {
            return value;
        }
        // The centre comes first, and is never permuted.
        let choices = if permute && !bound.is_empty() {
            cells.len()
        } else {
            1
        };
        (0..choices)
            .filter(|&i| !cells[..i].contains(&cells[i]))
            .find_map(|i| {
                let fits = value.map_or_else(
                    || self.variables[entry].contains(&cells[i]),
                    |v| v == cells[i],
                );
                let others = [&cells[..i], &cells[i + 1..]].concat();
                fits.then(|| {
                    self.output(
                        rest,
                        &others,
                        permute,
                        &[bound, &[(entry, cells[i])]].concat(),
                    )
                })?
            })
    }
}

pub(super) fn law(source: &str) -> Law {
    let (_, section) = source
        .split_once("@TABLE")
        .expect("the reference reads no @TREE");
    let mut settings = AHashMap::new();
    let mut table = Table {
        variables: AHashMap::new(),
        lines: Vec::new(),
    };
    for line in section.split('@').next().unwrap().lines() {
        let words = line
            .split('#')
            .next()
            .unwrap()
            .split([' ', ',', '=', '{', '}', ':']);
        let words: Vec<String> = words
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect();
        match &words[..] {
            [] => {}
            [key, value] => drop(settings.insert(key.clone(), value.clone())),
            [var, name, members @ ..] if var == "var" => {
                let states = members.iter().flat_map(|member| match member.parse() {
                    Ok(state) => vec![state],
                    Err(_) => table.variables[member].clone(),
                });
                table.variables.insert(name.clone(), states.collect());
            }
            _ => table.lines.push(words),
        }
    }
    let ring: &[usize] = match settings["neighborhood"].as_str() {
        "Moore" => &[1, 2, 5, 8, 7, 6, 3, 0],
        "hexagonal" => &[1, 5, 8, 7, 3, 0],
        "vonNeumann" => &[1, 5, 7, 3],
        _ => &[3, 5],
    };
    let symmetry = &settings["symmetries"];
    let turns = symmetry
        .trim_matches(|c: char| !c.is_ascii_digit())
        .parse()
        .unwrap_or(1);
    let mut images: Vec<Vec<usize>> = Vec::new();
    for turn in (0..ring.len()).step_by(ring.len() / turns) {
        let turned = [&ring[turn..], &ring[..turn]].concat();
        images.push([&[4], &turned[..]].concat());
        if symmetry.contains("reflect") {
            images.push(
                [4, turned[0]]
                    .into_iter()
                    .chain(turned[1..].iter().rev().copied())
                    .collect(),
            );
        }
    }
    let permute = symmetry == "permute";
    Box::new(move |cells, _| {
        let mut tries = table
            .lines
            .iter()
            .flat_map(|line| images.iter().map(move |image| (line, image)));
        let found = tries.find_map(|(line, image)| {
            let cells: Vec<u8> = image.iter().map(|&i| cells[i]).collect();
            table.output(line, &cells, permute, &[])
        });
        found.unwrap_or(cells[4])
    })
}
