//! Reading the one-line formats: apgcodes and the coordinate code.

use num_bigint::BigInt;

use super::comments::Notes;
use super::context::{Context, centre_on_grid};
use super::fault::Fault;
use super::number;
use super::scatter::Scatter;
use super::text::{Document, words};
use crate::formats::layer_mark::{MARK, is_apg_file, unmarked_layers};
use crate::objects::{layers::Layers, wechsler};
use crate::{Error, Point, Reservation, Rule, Snapshot};

/// The code in lower case, joined again if it was wrapped, and the comments around it.
fn read_code(document: Document, context: &Context) -> Result<(String, Notes, Reservation), Fault> {
    let room = context
        .options
        .config
        .reserve_under(document.text.len() as u64, &context.control)?;
    let mut code = String::new();
    let mut notes = context.notes();
    document
        .preamble()
        .filter(|line| line.text != MARK.as_bytes())
        .for_each(|line| notes.read_line(line.text));
    for line in document.lines() {
        if line.text.starts_with(b"#") {
            notes.read_line(line.text);
        } else {
            code.try_reserve(line.text.len())?;
            let printable = |&byte: &u8| if byte.is_ascii() { byte.into() } else { '?' };
            code.extend(words(line.text).flatten().map(printable));
        }
    }
    code.make_ascii_lowercase();
    Ok((code, notes, room))
}

/// The layers of the code in `document`, and what to advise if the code does not fit them.
fn layers_of(
    document: Document,
    rule: &Rule,
    context: &mut Context,
) -> Result<(Layers, &'static str), Fault> {
    let is_marked = (document.preamble()).any(|line| line.text == MARK.as_bytes());
    context.has_marked_code |= is_marked;
    Ok(if is_marked {
        (Layers::of(rule), "; give the rule that it was saved under")
    } else if is_apg_file(&context.name) {
        let catagolue = context.options.catagolue;
        // An unmarked code below a marked one may have been added by hand from Catagolue, or be an
        // old file that was joined on.
        if context.has_marked_code && unmarked_layers(rule, catagolue) != Layers::of(rule) {
            let reason = format!(
                "this code follows a marked one, so its layers are in doubt; if it is Catagolue's, \
                 put `{MARK}` above it or name the file .txt"
            );
            return Err(Fault::at(document.body, reason));
        }
        let advice = match catagolue {
            true => "; give its rule, or try without --catagolue",
            false => {
                "; give its rule, and if the code is from Catagolue, give --catagolue or name the \
                 file .txt"
            }
        };
        (unmarked_layers(rule, catagolue), advice)
    } else if Layers::of(rule) == Layers::States {
        (Layers::States, "; give its rule")
    } else {
        let advice = "; if an earlier release wrote the code, open it from a file named .apg";
        (Layers::of(rule), advice)
    })
}

pub(super) fn read_apgcode(
    document: Document,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    let fault = |reason: &str| Fault::at(document.body, reason);
    // Any word is a valid ending of a code, so nothing but the code may follow its prefix.
    let mut texts = document
        .lines()
        .filter(|line| !matches!(line.text, [] | [b'#', ..]));
    if texts
        .next()
        .is_some_and(|line| words(line.text).count() > 1)
        || texts.next().is_some()
    {
        return Err(fault("expected one apgcode and nothing after it"));
    }
    let (code, notes, _room) = read_code(document, context)?;
    let (prefix, body) = code.split_once('_').unwrap_or((&code, ""));
    if !prefix.starts_with('x') {
        return Err(fault(
            "only an apgcode that starts with xs, xp or xq holds its cells",
        ));
    }
    if body.is_empty() || !prefix.bytes().skip(2).all(|byte| byte.is_ascii_digit()) {
        return Err(fault("expected an apgcode such as xq4_153"));
    }
    let empty = context.empty(None)?;
    let rule = empty.rule();
    let states = rule.states();
    let (layers, advice) = match layers_of(document, rule, context)? {
        // A two-state code has only the layer of the live cells.
        (Layers::History, advice) if !body.contains('_') => (Layers::States, advice),
        chosen => chosen,
    };
    if body.split('_').count() > layers.count() {
        let most = layers.count();
        return Err(fault(&format!(
            "an apgcode has at most {most} layers{advice}"
        )));
    }
    let flaw = || match (body.chars()).find(|c| !c.is_ascii_alphanumeric() && *c != '_') {
        Some(stray) => fault(&format!(
            "found {stray:?}, but an apgcode has only letters and digits"
        )),
        None => fault("the apgcode is cut short after a y"),
    };
    let mut cells = Scatter::new(&empty, &context.control);
    // Each layer lists its cells by strip, column and row, so they merge like sorted lists.
    let order = |&(x, y): &(i64, i64)| (y / 5, x, y);
    let mut rest: Vec<_> = body.split('_').map(wechsler::decode).collect();
    let pull = |layer: &mut _| {
        Iterator::next(layer)
            .map(|cell| Option::ok_or_else(cell, flaw))
            .transpose()
    };
    let mut heads = rest.iter_mut().map(pull).collect::<Result<Vec<_>, _>>()?;
    while let Some((x, y)) = heads.iter().flatten().copied().min_by_key(order) {
        let mut value = 0;
        for (bit, (head, layer)) in heads.iter_mut().zip(&mut rest).enumerate() {
            if *head == Some((x, y)) {
                value |= 1 << bit;
                *head = pull(layer)?;
            }
        }
        let state = layers
            .state(value)
            .filter(|&state| u16::from(state) < states);
        let state = state.ok_or_else(|| match u8::try_from(value) {
            Ok(state) if layers == Layers::States => {
                fault(&format!("{}{advice}", Error::BadState { state, states }))
            }
            _ => fault(&format!(
                "the rule has no state for Catagolue's value {value}{advice}"
            )),
        })?;
        cells.push(x, y, state)?;
    }
    Ok((centre_on_grid(cells.finish()?, &context.control)?, notes))
}

pub(super) fn read_coordinates(
    document: Document,
    context: &mut Context,
) -> Result<(Snapshot, Notes), Fault> {
    let at = document.body;
    let (code, notes, _room) = read_code(document, context)?;
    let empty = context.empty(None)?;
    let (left, top) = crate::formats::format::first_coordinates(empty.rule());
    let mut cells = Scatter::new(&empty, &context.control);
    let pairs = code.strip_suffix('b').unwrap_or(&code).split('b');
    for (index, pair) in pairs.enumerate() {
        let fault = |problem| Fault::at(at, format!("pair {} {problem}", index + 1));
        let (row, column) = pair
            .split_once('a')
            .ok_or_else(|| fault("is not a row, an a and a column, as in 2a3"))?;
        let row = number::integer(row.as_bytes(), "a row", at)?;
        let column = number::integer(column.as_bytes(), "a column", at)?;
        if row <= BigInt::ZERO || column <= BigInt::ZERO {
            return Err(fault("is outside the grid: rows and columns count from 1"));
        }
        cells.move_to(&Point::new(column + (left - 1), row + (top - 1)))?;
        cells.push(0, 0, 1)?;
    }
    Ok((cells.finish()?, notes))
}
