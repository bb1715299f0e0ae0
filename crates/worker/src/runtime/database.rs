use super::js;
use a2a_edge_client::fetch::failure;
use a2a_edge_server::adapter::{Database, Sql};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

/// A Durable Object's `ctx.storage`.
pub(super) struct Storage(pub(super) JsValue);

impl Database for Storage {
    fn query(&self, sql: &str, params: &[Sql]) -> Result<Vec<Vec<Sql<'static>>>, String> {
        let rows =
            js::query(&self.0, sql, &params.iter().map(to_js).collect()).map_err(describe)?;
        Ok(rows
            .iter()
            .map(|row| row.unchecked_into::<Array>().iter().map(from_js).collect())
            .collect())
    }

    fn transaction(&self, writes: &mut dyn FnMut() -> Result<(), String>) -> Result<(), String> {
        js::transact(&self.0, &mut || writes().is_ok()).map_err(describe)
    }

    fn size(&self) -> u64 {
        js::size(&self.0).unwrap_or_default() as u64
    }

    fn set_alarm(&self, at: Option<i64>) {
        // It throws only when storage is broken, and then the writes that follow fail too.
        let _ = js::set_alarm(&self.0, at.map(|at| at as f64));
    }

    fn clear(&self) -> Result<(), String> {
        js::clear(&self.0).map_err(describe)
    }
}

fn describe(exception: JsValue) -> String {
    failure(exception).to_string()
}

fn to_js(value: &Sql) -> JsValue {
    match value {
        Sql::Null => JsValue::NULL,
        Sql::Integer(number) => (*number as f64).into(),
        Sql::Text(text) => text.as_ref().into(),
        Sql::Blob(bytes) => Uint8Array::from(bytes.as_ref()).into(),
    }
}

fn from_js(cell: JsValue) -> Sql<'static> {
    if cell.is_null() {
        Sql::Null
    } else if let Some(number) = cell.as_f64() {
        Sql::Integer(number as i64)
    } else if let Some(text) = cell.as_string() {
        Sql::Text(text.into())
    } else {
        Sql::Blob(Uint8Array::new(&cell).to_vec().into())
    }
}
