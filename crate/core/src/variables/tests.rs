use super::*;
use crate::table::Cell;

/// Each column is a name, and cells that are repeated up to `row_count` rows.
fn create_variables(row_count: usize, columns: &[(&str, &[&str])]) -> Variables {
    let names: Vec<String> = columns.iter().map(|(name, _)| (*name).to_owned()).collect();
    let mut builder = VariablesBuilder::new(&names);
    for row in 0..row_count {
        let cells = columns.iter().map(|(_, cells)| Cell::from(cells[row % cells.len()]));
        builder.push_row(&cells.collect::<Vec<_>>()).unwrap();
    }
    builder.finish(names).unwrap()
}

fn create_survey() -> Variables {
    let columns: [(&str, &[&str]); 4] = [
        ("treated", &["0", "1"]),
        ("party", &["Whig", "democrat", "Republican"]),
        ("age group", &["10", "9", "30", "30", "9"]),
        ("untreated", &["TRUE", "false"]),
    ];
    create_variables(60, &columns)
}

fn fit_design(formula: &str, variables: &Variables) -> Result<Design, VariableError> {
    let rows = Vec::from_iter(0..variables.row_count() as u32);
    Design::fit(&Formula::parse(formula)?, variables, &rows)
}

fn list_column_names(formula: &str) -> String {
    let design = fit_design(formula, &create_survey()).unwrap();
    design.columns().iter().map(|column| &*column.name).collect::<Vec<_>>().join(" ")
}

fn compute_row(design: &Design, variables: &Variables, row: usize) -> Option<Vec<f64>> {
    let mut values = vec![f64::NAN; design.column_count()];
    design.bind(variables).unwrap().write_row(row, &mut values).unwrap().then_some(values)
}

#[track_caller]
fn assert_error_contains(formula: &str, variables: &Variables, expected: &str) {
    let message = fit_design(formula, variables).unwrap_err().to_string();
    assert!(message.contains(expected), "{formula}: {message}");
}

#[test]
fn texts_are_parsed_as_numbers_booleans_dates_and_missing_values() {
    let cells = [" 1.5", "true", "2021-07-02T12:00:00Z", "2020-01", "NA", "", "1e3"];
    let variables = create_variables(cells.len(), &[("x", &cells)]);
    let numbers = variables.get("x").unwrap().get_numbers().unwrap();
    assert_eq!(format!("{numbers:?}"), "[1.5, 1.0, 2021.5, 2020.0, NaN, NaN, 1000.0]");
}

#[test]
fn long_integers_stay_distinct_levels() {
    let variables =
        create_variables(2, &[("user", &["1234567890123456789", "1234567890123456788"])]);
    assert_eq!(variables.get("user").unwrap().to_factor().unwrap().codes, [1, 0]);
}

#[test]
fn columns_have_the_names_and_order_of_r() {
    assert_eq!(list_column_names("1"), "(Intercept)");
    assert_eq!(
        list_column_names("~ treated * party + `age group`"),
        "(Intercept) treated partyRepublican partyWhig age group treated:partyRepublican treated:partyWhig"
    );
    assert_eq!(
        list_column_names("factor(`age group`) + treated:party"),
        "(Intercept) factor(age group)10 factor(age group)30 treated:partydemocrat treated:partyRepublican treated:partyWhig"
    );
    assert_eq!(
        list_column_names("(treated + treated):(`age group`) + 1 + s(`age group`, df = 2)"),
        "(Intercept) s(age group, 2)1 s(age group, 2)2 treated:age group"
    );
}

#[test]
fn rows_of_other_variables_use_the_fitted_levels() {
    let design = fit_design("party * treated", &create_survey()).unwrap();
    let part = &design.columns()[2].parts[0];
    assert_eq!(
        (part.level.as_deref(), part.reference.as_deref()),
        (Some("Whig"), Some("democrat"))
    );
    let records = create_variables(3, &[("treated", &["3"]), ("party", &["Whig", "", "Green"])]);
    assert_eq!(compute_row(&design, &records, 0).unwrap(), [1.0, 0.0, 1.0, 3.0, 0.0, 3.0]);
    assert_eq!(compute_row(&design, &records, 1), None);
    let error = design.bind(&records).unwrap().write_row(2, &mut [0.0; 6]).unwrap_err();
    assert!(error.to_string().contains("`party` has the level \"Green\""), "{error}");
    let restored = Design::from_encodings(design.formula(), design.encodings().to_vec());
    assert_eq!(restored, Some(design));
}

#[test]
fn spline_basis_matches_scipy_natural_cubic_spline() {
    let create = |values: Vec<f64>| {
        Variables::new(values.len(), vec![Variable::from_numbers("x", values).unwrap()], Vec::new())
    };
    let squares = create((0..30).map(|x| f64::from(x * x)).collect()).unwrap();
    let design = fit_design("s(x, 3)", &squares).unwrap();
    let points = create(vec![50.0, 700.0, 900.0, -10.0]).unwrap();
    let expected = [
        [0.605618623, -0.022333611, 0.001933999],
        [-0.383511976, 0.605343182, 0.605854861],
        [0.176573047, -0.266034320, 1.168796465],
        [-0.126847119, 0.006246734, -0.000540941],
    ];
    for (row, expected) in expected.iter().enumerate() {
        let values = compute_row(&design, &points, row).unwrap();
        assert!(values[1..].iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-8), "{values:?}");
    }
}

#[test]
fn missing_values_are_counted_by_variable() {
    let variables = create_variables(6, &[("a", &["1", "NA"]), ("b", &["", "x", "y"])]);
    let selection = variables.select_complete_rows(&["a", "b", "a"], &[0, 1, 2, 3, 4, 5]).unwrap();
    assert_eq!((selection.rows, selection.dropped_count), (vec![2, 4], 4));
    let counts: Vec<_> = selection.missing.iter().map(|m| (&*m.variable, m.count)).collect();
    assert_eq!(counts, [("a", 3), ("b", 2)]);
}

#[test]
fn formula_errors_name_the_mistake() {
    for (formula, expected) in [
        ("", "expected a variable at the end"),
        ("treated +", "expected a variable at the end"),
        ("treated ++ party", "at \"+ party\""),
        ("age group", "at \"group\"; put a name with spaces"),
        ("s(treated", "expected \")\" at the end"),
        ("s(treated, 0)", "degrees of freedom from 1 to 50"),
        ("log(treated)", "unknown function log()"),
        ("y ~ treated", "only the part after ~"),
        ("treated - 1", "can't be removed"),
        ("`age group", "not closed"),
        ("traeted", "no variable `traeted`; did you mean `treated`?"),
        ("income", "the variables are `treated`, `party`"),
        (&"(".repeat(100), "nests more than"),
    ] {
        assert_error_contains(formula, &create_survey(), expected);
    }
}

#[test]
fn quoted_names_parse_to_themselves() {
    for name in ["party", "age group", "1", "a`b\\", "année", "q1.a", ""] {
        assert_eq!(Formula::parse(&quote_name(name)).unwrap().variable_names(), [name]);
    }
}

#[test]
fn inestimable_terms_are_named() {
    let survey = create_survey();
    assert_error_contains(
        "treated + party + untreated",
        &survey,
        "`untreated` is collinear with `treated`:",
    );
    assert_error_contains("s(party)", &survey, "`party` must be numeric");
    assert_error_contains("s(treated, 4)", &survey, "`treated` has 2");
    let numbers: Vec<String> = (0..20).map(|row| row.to_string()).collect();
    let ids: Vec<&str> = numbers.iter().map(String::as_str).collect();
    let columns: [(&str, &[&str]); 8] = [
        ("user_id", &ids),
        ("site", &["a"]),
        ("blank", &["NA"]),
        ("region", &["n", "s", "n", "s", "n", "s", "n", "s", "n", "Atlantis"]),
        ("age", &["20", "30", "40", "50", "60", "refused"]),
        ("score", &["0,5", "1", "1,25", "0,75", "2,5"]),
        ("pair", &["a", "b"]),
        ("quarter", &["w", "x", "y", "z"]),
    ];
    let variables = create_variables(20, &columns);
    for (formula, expected) in [
        ("user_id", "`user_id` looks like an id"),
        ("factor(user_id)", "20 different values in 20 documents"),
        ("site", "`site` is constant"),
        ("blank", "`blank` is missing in 20 of 20"),
        ("region", "\"Atlantis\" (2)"),
        ("age", "has the value \"refused\""),
        ("score", "has the value \"0,5\""),
        ("pair + quarter", "`quarter` is collinear with `pair`"),
    ] {
        assert_error_contains(formula, &variables, expected);
    }
}

#[test]
fn dates_within_one_month_are_not_collinear_with_their_interaction() {
    let days = ["2024-03-01", "2024-03-09", "2024-03-30"];
    let variables = create_variables(60, &[("day", &days), ("group", &["a", "b"])]);
    assert_eq!(fit_design("day * group", &variables).unwrap().column_count(), 4);
}
