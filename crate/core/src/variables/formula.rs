//! The right-hand side of an R formula.
//!
//! ```text
//! formula     = ["~"] sum
//! sum         = product {"+" product}
//! product     = interaction {"*" interaction}
//! interaction = operand {":" operand}
//! operand     = "1" | name | "factor(" name ")" | "s(" name ["," ["df ="] integer] ")" | "(" sum ")"
//! ```

use super::error::VariableError;

const MAX_FORMULA_BYTES: usize = 10_000;
/// A term is a bit set of predictors.
const MAX_PREDICTOR_COUNT: usize = u64::BITS as usize;
const MAX_TERM_COUNT: usize = 256;
const MAX_NESTING_DEPTH: usize = 32;
const MAX_SPLINE_DEGREES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    /// A number as it is, or the levels of a categorical variable.
    Identity,
    Factor,
    /// With the degrees of freedom, if the formula gives them.
    Spline(Option<usize>),
}

/// A variable as a formula uses it, such as `party` or `s(year)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Predictor {
    pub variable: String,
    pub transform: Transform,
}

impl Predictor {
    /// Returns it as a formula has it, but without backticks.
    pub fn format_label(&self) -> String {
        let name = &self.variable;
        match self.transform {
            Transform::Identity => name.clone(),
            Transform::Factor => format!("factor({name})"),
            Transform::Spline(None) => format!("s({name})"),
            Transform::Spline(Some(degrees)) => format!("s({name}, {degrees})"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    text: String,
    predictors: Vec<Predictor>,
    /// Bit sets of `predictors`: the intercept, then main effects, then interactions by degree.
    terms: Vec<u64>,
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, VariableError> {
        let text = text.trim();
        let mut parser = Parser { rest: text, predictors: Vec::new(), depth: 0 };
        let parsed = parser.parse_formula().map_err(|problem| VariableError::Syntax {
            formula: text[..text.floor_char_boundary(200)].to_owned(),
            problem,
        })?;
        let mut terms = vec![0];
        for degree in 1..=u64::BITS {
            terms.extend(parsed.iter().filter(|term| term.count_ones() == degree));
        }
        Ok(Self { text: text.to_owned(), predictors: parser.predictors, terms })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// In the order of their first occurrence.
    pub fn predictors(&self) -> &[Predictor] {
        &self.predictors
    }

    pub(super) fn terms(&self) -> &[u64] {
        &self.terms
    }

    /// Returns each variable once, in the order of their first occurrence.
    pub fn variable_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for Predictor { variable, .. } in &self.predictors {
            names.extend((!names.contains(&variable.as_str())).then_some(variable.as_str()));
        }
        names
    }
}

/// Returns `name` as a formula must have it.
pub fn quote_name(name: &str) -> String {
    let is_plain = name.chars().all(is_name_character)
        && name.starts_with(|first: char| !first.is_ascii_digit() && first != '.');
    match is_plain {
        true => name.to_owned(),
        false => format!("`{}`", name.replace('\\', "\\\\").replace('`', "\\`")),
    }
}

/// Combining marks, which many scripts' words have, are not alphanumeric.
fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '.')
        || !(character.is_ascii() || character.is_whitespace())
}

/// The error is the problem, as a clause.
type Parsed<T> = Result<T, String>;

struct Parser<'a> {
    rest: &'a str,
    predictors: Vec<Predictor>,
    depth: usize,
}

impl Parser<'_> {
    fn parse_formula(&mut self) -> Parsed<Vec<u64>> {
        if self.rest.len() > MAX_FORMULA_BYTES {
            return Err(format!("it is longer than {MAX_FORMULA_BYTES} bytes"));
        }
        self.accept("~");
        let terms = self.parse_sum()?;
        if self.rest.is_empty() { Ok(terms) } else { Err(self.describe_unexpected("+, * or :")) }
    }

    fn parse_sum(&mut self) -> Parsed<Vec<u64>> {
        let mut terms = self.parse_product()?;
        while self.accept("+") {
            add_terms(&mut terms, &self.parse_product()?)?;
        }
        Ok(terms)
    }

    fn parse_product(&mut self) -> Parsed<Vec<u64>> {
        let mut terms = self.parse_interaction()?;
        while self.accept("*") {
            let right = self.parse_interaction()?;
            let interactions = cross_terms(&terms, &right)?;
            add_terms(&mut terms, &[right, interactions].concat())?;
        }
        Ok(terms)
    }

    fn parse_interaction(&mut self) -> Parsed<Vec<u64>> {
        let mut terms = self.parse_operand()?;
        while self.accept(":") {
            terms = cross_terms(&terms, &self.parse_operand()?)?;
        }
        Ok(terms)
    }

    fn parse_operand(&mut self) -> Parsed<Vec<u64>> {
        if self.accept("(") {
            self.depth += 1;
            if self.depth > MAX_NESTING_DEPTH {
                return Err(format!("it nests more than {MAX_NESTING_DEPTH} parentheses"));
            }
            let terms = self.parse_sum()?;
            self.depth -= 1;
            return self.expect_closing().map(|()| terms);
        }
        if self.peek_word() == "1" && self.accept("1") {
            return Ok(vec![0]);
        }
        let name = self.parse_name()?;
        let predictor = match self.accept("(") {
            true => self.parse_call(&name)?,
            false => Predictor { variable: name, transform: Transform::Identity },
        };
        let index = self.predictors.iter().position(|other| *other == predictor);
        let index = index.unwrap_or_else(|| {
            self.predictors.push(predictor);
            self.predictors.len() - 1
        });
        if index == MAX_PREDICTOR_COUNT {
            return Err(format!("it has more than {MAX_PREDICTOR_COUNT} variables"));
        }
        Ok(vec![1 << index])
    }

    fn parse_call(&mut self, function: &str) -> Parsed<Predictor> {
        let mut transform = match function {
            "s" => Transform::Spline(None),
            "factor" | "as.factor" => Transform::Factor,
            _ => return Err(format!("unknown function {function}(); use s() or factor()")),
        };
        let variable = self.parse_name()?;
        if function == "s" && self.accept(",") {
            if self.accept("df") && !self.accept("=") {
                return Err(self.describe_unexpected("="));
            }
            let word = self.peek_word().to_owned();
            let degrees =
                word.parse().ok().filter(|value| (1..=MAX_SPLINE_DEGREES).contains(value));
            let expected = format!("degrees of freedom from 1 to {MAX_SPLINE_DEGREES}");
            transform = Transform::Spline(Some(
                degrees.ok_or_else(|| self.describe_unexpected(&expected))?,
            ));
            self.accept(&word);
        }
        self.expect_closing().map(|()| Predictor { variable, transform })
    }

    fn parse_name(&mut self) -> Parsed<String> {
        let Some(quoted) = self.rest.strip_prefix('`') else {
            let word = self.peek_word().to_owned();
            if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
                return Err(self.describe_unexpected("a variable"));
            }
            self.accept(&word);
            return Ok(word);
        };
        let (mut name, mut characters) = (String::new(), quoted.chars());
        loop {
            match characters.next() {
                Some('`') => break,
                Some('\\') => name.extend(characters.next()),
                Some(character) => name.push(character),
                None => return Err(format!("the backtick before \"{quoted}\" is not closed")),
            }
        }
        self.rest = characters.as_str().trim_start();
        Ok(name)
    }

    fn peek_word(&self) -> &str {
        self.rest.split(|character| !is_name_character(character)).next().unwrap_or_default()
    }

    /// Skips `token` and the spaces after it, if it is next.
    fn accept(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect_closing(&mut self) -> Parsed<()> {
        if self.accept(")") { Ok(()) } else { Err(self.describe_unexpected("\")\"")) }
    }

    fn describe_unexpected(&self, expected: &str) -> String {
        let Some(next) = self.rest.chars().next() else {
            return format!("expected {expected} at the end");
        };
        let remedy = match next {
            '~' => "; give only the part after ~, since the outcome is always the topics' shares",
            '-' | '0' => {
                "; terms and the intercept can't be removed, and a name with - needs backticks"
            }
            '+' | '*' | ':' | ')' | ',' | '^' => "",
            _ => "; put a name with spaces or symbols between backticks",
        };
        let found = &self.rest[..self.rest.floor_char_boundary(40)];
        format!("expected {expected} at \"{found}\"{remedy}")
    }
}

fn add_terms(terms: &mut Vec<u64>, additions: &[u64]) -> Parsed<()> {
    for term in additions {
        terms.extend((!terms.contains(term)).then_some(term));
        if terms.len() > MAX_TERM_COUNT {
            return Err(format!("it has more than {MAX_TERM_COUNT} terms"));
        }
    }
    Ok(())
}

fn cross_terms(left: &[u64], right: &[u64]) -> Parsed<Vec<u64>> {
    let mut terms = Vec::new();
    for left in left {
        add_terms(&mut terms, &right.iter().map(|right| left | right).collect::<Vec<_>>())?;
    }
    Ok(terms)
}
