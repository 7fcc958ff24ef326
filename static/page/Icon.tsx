const PATHS = {
  reset: "M4 4v10M14 4v10L7 9z",
  back: "M11 4 6 9l5 5",
  next: "m7 4 5 5-5 5",
  up: "m4 11 5-5 5 5",
  play: "M5 3.5v11L14.5 9z",
  pause: "M6 4v10M12 4v10",
  close: "m4 4 10 10M14 4 4 14",
  menu: "M3 5h12M3 9h12M3 13h12",
  bookmark: "M5 3h8v12l-4-3-4 3z",
  sliders: "M3 6h12M3 12h12M7 4v4M12 10v4",
  enlarge: "M10.5 3.5h4v4M7.5 14.5h-4v-4M14.5 3.5 10.5 7.5M3.5 14.5l4-4",
  pencil: "m3 15 1-4 8-8 3 3-8 8zM10.5 4.5l3 3",
  bin: "M3 5h12M7 5V3h4v2M5 5l1 10h6l1-10",
  undo: "M7 3 3 7l4 4M3 7h8a4 4 0 0 1 0 8H8",
  redo: "m11 3 4 4-4 4M15 7H7a4 4 0 0 0 0 8h3",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 18 18" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

interface Props {
  name: keyof typeof PATHS;
  label: string;
  onClick(): unknown;
  id?: string;
  class?: string;
  disabled?: boolean;
}

export const IconButton = ({ name, label, class: look = "quiet", ...rest }: Props) => (
  <button type="button" class={`square ${look}`} title={label} aria-label={label} {...rest}>
    <Icon name={name} />
  </button>
);
