import { render } from "preact";
import { restoreTheme } from "../controls/ThemeButton";
import { OperatorPage } from "./OperatorPage";
import { restoreSession } from "./session";

restoreTheme();
void restoreSession();
render(<OperatorPage />, document.body);
