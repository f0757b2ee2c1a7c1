use crate::{Lattice, Rule};

fn rule(text: &str) -> Rule {
    text.parse().expect(text)
}

#[test]
fn each_spelling_is_written_back_in_its_canonical_form() {
    const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";
    const BILLIARDS: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";
    for (text, canonical) in [
        ("r5, c2, m1, s34..58, b34..45, nm", BOSCO),
        ("5,34,45,34,58", BOSCO),
        ("r5b34t45s34t58", BOSCO),
        ("g4r2b3t4s5t6", "R2,C4,M1,S5..6,B3..4,NM"),
        ("R2,C1,S7,3,4-5,6,9,B3-3,NM", "R2,C0,S3-7,9,B3"),
        ("R2,C2,S,B1", "R2,C0,S,B1"),
        ("R2,C256,S1,B,N*", "R2,C256,S1,B,N*"),
        ("R1,C2,S1,B2,n@dbh", "R1,C0,S1,B2,N@DBH"),
        (
            "R1,C3,S1,B2,NW11110111f,012l",
            "R1,C3,S1,B2,NW11110111F,012L",
        ),
        ("R9,C2,S1,B2:t10,0", "R9,C0,S1,B2:T18,18"),
        ("R9,C2,S1,B2,NL:p50,10", "R9,C0,S1,B2,NL:P50,36"),
        ("b54/s43l", "B45/S34L"),
        ("B3ZXS2L", "B3xz/S2L"),
        ("12/3/4lb", "12/3/4LB"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", BILLIARDS),
    ] {
        assert_eq!(rule(text).to_string(), canonical);
        assert_eq!(rule(text), rule(canonical));
    }
}

#[test]
fn a_wrong_rule_is_refused_with_its_cause() {
    for (text, cause) in [
        ("R501,C2,S1,B1", "from 1 to 500"),
        ("R99999999999999999999,C2,S1,B1", "from 1 to 500"),
        ("R0,C2,S1,B1", "from 1 to 500"),
        ("R251,C2,S1,B1,NL", "from 1 to 250"),
        ("R51,C2,S1,B1,NG", "from 1 to 50"),
        ("R2,C257,S1,B1", "at most 256"),
        ("R2,C2,S25,B1", "survival counts must be from 0 to 24"),
        ("R2,C2,M1,S0..3,B1..2,NN", "from 1 to 13"),
        ("R2,C2,M2,S1..3,B1..2,NN", "0 or 1"),
        ("R2,C2,S1,B4-3", "run backwards"),
        ("R2,C2,S1", "expected \"B\" at the end"),
        ("R2,C2,S1,B1,NQ", "'Q' is not a neighbourhood"),
        ("R2,C2,S1,B1,NMM", "unexpected 'M'"),
        ("R2,C2,S1,B1,N@FF", "takes 6 digits"),
        ("R1,C2,S1,B1,NW1111", "takes 9 or 18 digits"),
        ("R1,C3,S1,B1,NW111101111,01", "each of the 3 states"),
        ("R2,C3,S1,B0", "birth in empty space"),
        ("R2,C2,S1,B1:K20*,20", "plane (:P) or a torus"),
        ("R2,C2,S1,B1:T20+1,20", "no shift"),
        ("B4/S1LE", "more than the 3 neighbours"),
        ("B45/S34L:T21,20", "even sides"),
        ("M0,1,2", "16 numbers"),
        ("M1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "starts with 0"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn a_rule_knows_its_range_symmetries_and_lattice() {
    for (text, range, symmetries, lattice) in [
        ("R7,C2,S1,B2,NC", 7, 8, Lattice::Square),
        ("R3,C2,S1,B2,NH", 3, 12, Lattice::Hexagonal),
        ("R3,C2,S1,B2,N3", 3, 6, Lattice::Hexagonal),
        ("R3,C2,S1,B2,NL", 6, 2, Lattice::Triangular),
        ("R1,C2,S1,B2,NW123405670", 1, 1, Lattice::Square),
        ("B2/S1LE", 2, 2, Lattice::Triangular),
    ] {
        let rule = rule(text);
        let found = (rule.range(), rule.symmetries().len(), rule.lattice());
        assert_eq!(found, (range, symmetries, lattice), "{text}");
    }
}

#[test]
fn the_colours_run_from_yellow_to_red() {
    let colours = [1, 2, 3].map(|state| rule("R2,C4,S1,B2").color(state).unwrap());
    assert_eq!(colours, [[255, 255, 0], [255, 128, 0], [255, 0, 0]]);
}
