import { JoinLinks } from "./JoinLinks";
import { Keys } from "./Keys";

export const Access = () => (
  <>
    <h1>Access</h1>
    <div class="two-columns even">
      <JoinLinks />
      <Keys />
    </div>
  </>
);
