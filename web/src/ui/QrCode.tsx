import { useLoad } from "./hooks";

// The blank margin, in modules, that the QR standard asks for.
const QUIET_ZONE = 4;

export function QrCode({ text, label }: { text: string; label: string }) {
  const { value: code } = useLoad(
    async () => (await import("uqr")).encode(text, { ecc: "M", border: QUIET_ZONE }),
    [text],
  );
  const squares = code?.data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" role="img" aria-label={label} viewBox={`0 0 ${code?.size ?? 1} ${code?.size ?? 1}`}>
      <path d={squares?.join("")} />
    </svg>
  );
}
