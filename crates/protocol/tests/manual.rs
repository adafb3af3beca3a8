//! Makes the reference pages from the tool table. `UPDATE_DOCS=1 cargo test --test manual` writes them.

mod shapes;

use desktop_tools_protocol::{Code, Error, TOOLS, Tool};
use serde_json::{Map, Value};
use shapes::{Catalog, Field, NamedType, Shape, ToolShapes};

const MADE: &str =
    "<!-- Made from crates/protocol by `UPDATE_DOCS=1 cargo test --test manual`. -->";
/// Every action on a snapshot takes these, so they are listed once.
const SHARED: [&str; 5] = ["snapshot", "foreground", "expect", "observe", "screenshot"];
/// Result types of several tools, which are described once on the page of results.
const SHARED_RESULTS: [&str; 5] =
    ["WindowObservation", "Observation", "Waited", "AppAfter", "WindowAfter"];

#[test]
fn the_pages_are_current() {
    let catalog = Catalog::new();
    let pages = [
        ("tools.md", tools_page(&catalog)),
        ("results.md", results_page(&catalog)),
        ("codes.md", codes_page()),
    ];
    for (name, wanted) in pages {
        let path = format!("{}/../../docs/reference/{name}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        let is_current = std::fs::read_to_string(&path).is_ok_and(|page| page == wanted);
        assert!(is_current, "docs/reference/{name} is out of date: {MADE}");
    }
}

fn tools_page(catalog: &Catalog) -> String {
    let click = TOOLS.iter().find(|tool| tool.short_name() == "click").map(Tool::input_schema);
    let mut page = format!(
        "{MADE}\n\n# Tools\n\n[The contract](contract.md) says what outcomes mean, \
         [results](results.md) describes the types that several tools return, and \
         [the codes](codes.md) say what can go wrong. Required arguments, and result fields that are \
         always given, are in bold.\n\n## Every action on a snapshot\n\n{}",
        arguments(&click.unwrap_or_default(), |name| SHARED.contains(&name)),
    );
    for (tool, shapes) in TOOLS.iter().zip(&catalog.tools) {
        let schema = tool.input_schema();
        let is_shared =
            |name: &str| SHARED.contains(&name) && schema["properties"].get("snapshot").is_some();
        let table = arguments(&schema, |name| !is_shared(name));
        let (Tool { name, description, .. }, example) = (tool, tool.example());
        let result = result(catalog, shapes);
        page +=
            &format!("\n## {name}\n\n{description}\n\n```json\n{example}\n```\n\n{table}{result}");
    }
    page
}

fn result(catalog: &Catalog, ToolShapes { read, action }: &ToolShapes) -> String {
    let mut text = String::new();
    if let Some(read) = read {
        let (shared, own) = split(catalog, read);
        let when = if action.is_some() { "Without arguments it" } else { "It" };
        let what = shared.map_or("these fields".to_owned(), |name| {
            format!(
                "the fields of {}{}",
                link(name),
                if own.is_empty() { "" } else { ", and these" }
            )
        });
        text += &format!("\n{when} returns {what}.\n{}", field_table(&own));
    }
    if let Some([details, rest]) = action {
        let (shared, beside) = split(catalog, rest);
        let within = split(catalog, details).1.into_iter();
        let within = within.map(|it| Field { name: format!("action.{}", it.name), ..it });
        let own: Vec<_> =
            within.chain(beside).map(|it| Field { is_required: false, ..it }).collect();
        let when = if read.is_some() { "Otherwise it" } else { "It" };
        let shared = shared.map(|name| format!(" and the fields of {}", link(name)));
        let more = if own.is_empty() { "" } else { " It adds these fields." };
        text += &format!(
            "\n{when} returns [`action`](results.md#action){}.{more}\n{}",
            shared.unwrap_or_default(),
            field_table(&own)
        );
    }
    text
}

fn fields_of<'a>(catalog: &'a Catalog, shape: &'a Shape) -> &'a [Field] {
    match shape {
        Shape::Named(name) => fields_named(catalog, name),
        Shape::Object(fields) => fields,
        _ => &[],
    }
}

fn fields_named<'a>(catalog: &'a Catalog, name: &str) -> &'a [Field] {
    let found = catalog.types.iter().find(|it| it.name == name);
    found.map_or(&[], |it| fields_of(catalog, &it.shape))
}

/// The shared type whose fields an object has, and the fields that it has besides.
fn split(catalog: &Catalog, shape: &Shape) -> (Option<&'static str>, Vec<Field>) {
    let all = fields_of(catalog, shape);
    let is_among = |field: &Field, others: &[Field]| others.iter().any(|it| it.name == field.name);
    let is_within = |name: &&str| fields_named(catalog, name).iter().all(|it| is_among(it, all));
    let shared = SHARED_RESULTS.into_iter().find(is_within);
    let known = shared.map_or(&[][..], |name| fields_named(catalog, name));
    (shared, all.iter().filter(|field| !is_among(field, known)).cloned().collect())
}

fn results_page(catalog: &Catalog) -> String {
    let mut page = format!(
        "{MADE}\n\n# Results\n\nThese are the types that [the tools](tools.md) return. Fields that are always \
         given are in bold. One that is absent is false, empty or not known.\n\n\
         An action's result has `action`, an {}. If it was given `expect`, it has `expectation` too, a {}. \
         After an action that opens or closes a window, and after `launch`, `open`, `menu` and `dialog_answer`, \
         `next` is a {} of the window where work goes on. \
         A read that fails has only `error`, a {}. Any call that fails also has a `call_id`, which \
         [finds it in the logs](../guides/reporting-a-bug.md). \
         The call that meets the end of a launched app has `app_exit`, an [AppExit](#appexit).\n",
        link("Action"),
        link("Waited"),
        link("WindowObservation"),
        link("Fault"),
    );
    // A type that only stands for one tool's result is described with that tool.
    let all_fields = catalog.types.iter().flat_map(|it| fields_of(catalog, &it.shape));
    let references: String = all_fields.map(|field| result_shape(&field.shape)).collect();
    let is_linked = |name: &str| {
        name == "Action" || SHARED_RESULTS.contains(&name) || references.contains(&link(name))
    };
    for NamedType { name, meaning, shape } in catalog.types.iter().filter(|it| is_linked(&it.name))
    {
        let body = match (shape, split(catalog, shape)) {
            _ if name == "Code" => "\nIt is one of [the codes](codes.md).\n".to_owned(),
            (_, (Some(shared), own)) if shared != name => {
                format!(
                    "\nIt has the fields of {}, and these.\n{}",
                    link(shared),
                    field_table(&own)
                )
            }
            (Shape::Object(fields), _) if fields.iter().any(|it| !it.meaning.is_empty()) => {
                field_table(fields)
            }
            (Shape::Object(_), _) => format!("\n{}\n", result_shape(shape)),
            _ => format!("\nIt is one of {}.\n", result_shape(shape)),
        };
        page += &format!("\n## {name}\n\n{meaning}\n{body}");
    }
    page.replace("](results.md#", "](#")
}

fn link(name: &str) -> String {
    format!("[{name}](results.md#{})", name.to_lowercase())
}

fn field_table(fields: &[Field]) -> String {
    let row = |Field { name, shape, is_required, meaning }: &Field| {
        assert!(!meaning.is_empty(), "the result field `{name}` needs a doc comment");
        let bold = if *is_required { "**" } else { "" };
        format!("| {bold}`{name}`{bold} | {} | {meaning} |\n", result_shape(shape))
    };
    let rows: String = fields.iter().map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n| Field | Type | Meaning |\n|---|---|---|\n{rows}")
    }
}

fn result_shape(shape: &Shape) -> String {
    let field = |field: &Field| format!("`{}`: {}", field.name, result_shape(&field.shape));
    match shape {
        Shape::Named(name) => link(name),
        Shape::Literal(value) => format!("`{}`", value.trim_matches('"')),
        Shape::Plain(name) => name.clone(),
        Shape::Array(item, None) => format!("list of {}", result_shape(item)),
        Shape::Array(item, Some(length)) => format!("list of {length} of {}", result_shape(item)),
        Shape::Object(fields) => {
            format!("{{{}}}", Vec::from_iter(fields.iter().map(field)).join("; "))
        }
        Shape::Union(members) => Vec::from_iter(members.iter().map(result_shape)).join(", "),
    }
}

fn arguments(schema: &Map<String, Value>, is_listed: impl Fn(&str) -> bool) -> String {
    let required = schema.get("required").and_then(Value::as_array);
    let fields = schema["properties"].as_object().into_iter().flatten();
    let row = |(name, field): (&String, &Value)| {
        let is_required = required.is_some_and(|names| names.iter().any(|one| one == name));
        let bold = if is_required { "**" } else { "" };
        let default = field.get("default").map(|value| format!("; default {value}"));
        let (shape, default) = (shape(field), default.unwrap_or_default());
        let meaning = field["description"].as_str().unwrap_or_default();
        format!("| {bold}`{name}`{bold} | {shape}{default} | {meaning} |\n")
    };
    let rows: String = fields.filter(|(name, _)| is_listed(name)).map(row).collect();
    if rows.is_empty() {
        return "It takes no arguments.\n".to_owned();
    }
    format!("| Argument | Type | Meaning |\n|---|---|---|\n{rows}")
}

fn shape(field: &Value) -> String {
    if let Some(choices) = field["enum"].as_array() {
        let names = choices.iter().filter_map(Value::as_str);
        return names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    }
    if let Some(fields) = field["properties"].as_object() {
        let or_text = if field.get("x-string-is").is_some() { "string, or " } else { "" };
        return format!("{or_text}`{{{}}}`", fields.keys().cloned().collect::<Vec<_>>().join(", "));
    }
    match (field["type"].as_str().unwrap_or_default(), &field["maximum"], &field["maxLength"]) {
        ("array", ..) => format!("up to {} of {}", field["maxItems"], shape(&field["items"])),
        (kind, Value::Number(most), _) => format!("{kind}, {} to {most}", field["minimum"]),
        (kind, _, Value::Number(most)) => format!("{kind}, up to {most} characters"),
        (kind, ..) => kind.to_owned(),
    }
}

fn codes_page() -> String {
    let row = |code: &Code| {
        let Error { message, hint, .. } = (*code).into();
        format!("| `{code}` | {message} | {hint} |\n")
    };
    format!(
        "{MADE}\n\n# Codes\n\nAn error is `{{code, message, hint}}`, at `action.error` for an action \
         and at `error` for a read. Only the outcome says whether input may have been sent.\n\n\
         | Code | Cause | Usual hint |\n|---|---|---|\n{}",
        Code::ALL.iter().map(row).collect::<String>()
    )
}
