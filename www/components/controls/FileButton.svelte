<script lang="ts">
  import { compareByName, includePathInName } from "../files.js";

  interface Props {
    label: string;
    onfiles: (files: File[]) => void;
    directory?: boolean;
    multiple?: boolean;
    primary?: boolean;
  }
  const { label, onfiles, directory = false, multiple = true, primary = false }: Props = $props();

  function onchange({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const files = [...(input.files ?? [])].map((file) => includePathInName(file));
    // Otherwise choosing the same file again would go unnoticed.
    input.value = "";
    if (files.length > 0) onfiles(directory ? files.sort(compareByName) : files);
  }
</script>

<label class={["button", { primary }]}>
  {label}
  <input class="visually-hidden" type="file" {multiple} webkitdirectory={directory} {onchange} />
</label>

<style>
  label {
    position: relative;
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
