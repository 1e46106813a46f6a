<script lang="ts">
  const { text, onremove }: { text: string; onremove: () => void } = $props();
</script>

<span>
  <bdi class="clip">{text}</bdi>
  <button aria-label="Clear: {text}" onclick={onremove}>×</button>
</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    max-width: 100%;
    padding-inline-start: 0.7rem;
    border-radius: 1rem;
    background: var(--accent-wash);
    font-size: 0.87rem;
  }

  button {
    width: 1.7rem;
    padding: 0.15rem 0;
    border: 0;
    border-radius: 1rem;
    background: none;
  }
</style>
