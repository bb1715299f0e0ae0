use a2a_edge_worker::prelude::*;
use serde_json::json;
use std::time::Duration;

/// Sample data: three invented days for each city, with the high in degrees Celsius.
const SAMPLE_FORECASTS: [(&str, [(&str, i32); 3]); 3] = [
    ("Lisbon", [("sunny", 24), ("sunny", 26), ("windy", 21)]),
    ("Kyoto", [("cloudy", 18), ("rainy", 16), ("sunny", 20)]),
    ("Oslo", [("snowy", -2), ("cloudy", 1), ("sunny", 3)]),
];

pub(crate) struct Weather;

impl Agent for Weather {
    fn card(&self) -> Card {
        Card::new("Weather", "Forecasts three days, from sample data.")
            .output_modes(["text/plain", "application/json"])
            .skill(Skill::new("forecast", "Forecast", "Gives the weather for a city."))
    }

    fn resumable(&self, _: &Message) -> bool {
        true
    }

    async fn run(&self, turn: Turn) -> Result<Outcome> {
        let text = turn.text().to_lowercase();
        let known = SAMPLE_FORECASTS.iter().find(|(city, _)| text.contains(&city.to_lowercase()));
        let Some((city, days)) = known else {
            return Ok(Outcome::rejected("The sample data covers Lisbon, Kyoto and Oslo."));
        };
        turn.progress(format!("Reading the sky over {city}.")).await?;
        let mut forecast = turn.artifact("forecast");
        forecast.text(format!("Sample data for {city}, not a real forecast.\n\n")).await?;
        for (day, (sky, high)) in (1..).zip(days) {
            // Slow, as a real service would be, so that there is time to cancel or kill it.
            turn.sleep(Duration::from_secs(2)).await;
            forecast.text(format!("- Day {day}: {sky}, {high} °C\n")).await?;
        }
        let days: Vec<_> =
            days.iter().map(|(sky, high)| json!({ "sky": sky, "high": high })).collect();
        forecast.finish(Part::data(json!({ "sample": true, "city": city, "days": days }))).await?;
        Ok(Outcome::completed())
    }
}
