<script lang="ts">
  import { knownLanguages, type ColumnOptions, type DateOrder, type Table } from "polytopic";
  import { createQuery } from "../../../components/query.svelte.js";
  import { formatCount, getLanguageName, truncateText } from "../../../components/format.js";
  import { createIncrementalCount } from "../../../components/incremental-count.svelte.js";
  import { toggleItem } from "../../../components/lists.js";
  import Pager from "../../../components/controls/Pager.svelte";
  import Scroller from "../../../components/controls/Scroller.svelte";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { getRoleChanges, getColumnRole, ROLES, type Role } from "./roles.js";

  const { table }: { table: Table } = $props();
  const { activity } = getApplication();
  const { project } = getSession();

  const PAGE_SIZE = 6;

  // Only other rows turn back to the first page, and other roles do not.
  const rowCount = $derived(table.rowCount);
  let start = $derived(rowCount ? 0 : 0);
  const excludedRows = $derived([...(table.roles.excludedRows ?? [])]);
  const nonAnswers = $derived(
    new Set<unknown>(
      table.roles.keepNonAnswers || table.roles.tokens ? [] : table.toData().nonAnswers,
    ),
  );
  const supportedLanguages = createQuery(knownLanguages);
  const languages = $derived(
    [
      ...new Set([
        ...Object.keys(table.roles.translations ?? {}),
        ...(supportedLanguages.value ?? []),
      ]),
    ]
      .map((code) => ({ code, name: getLanguageName(code) }))
      .sort((a, b) => a.name.localeCompare(b.name)),
  );
  const columnCount = createIncrementalCount(() => table.columns.length, 8);
  const columns = $derived(
    table.columns
      .slice(0, columnCount.value)
      .map((name) => ({ name, role: getColumnRole(name, table.roles) })),
  );

  const changeRoles = (roles: ColumnOptions) =>
    activity.runTask("Changing the roles", async () => project.setRoles(roles));

  async function assignRole(column: string, select: HTMLSelectElement) {
    await changeRoles(getRoleChanges(select.value as Role, column, table.roles));
    // A role that was refused must not stay selected.
    select.value = getColumnRole(column, table.roles);
  }
</script>

<section class="card stack tight" aria-label="Table">
  <Scroller label="Rows">
    <table>
      <thead>
        <tr>
          <th class="number">Row</th>
          {#each columns as { name, role } (name)}
            <th class={{ modelled: role.startsWith("text") }}>
              <bdi class="clip" title={name}>{name}</bdi>
              <select
                aria-label="Role of {name}"
                value={role}
                onchange={({ currentTarget }) => assignRole(name, currentTarget)}
              >
                <option value="none">No role</option>
                {#each Object.entries(ROLES) as [value, text] (value)}<option {value}>
                    {text}
                  </option>{/each}
                <optgroup label="A translation in">
                  {#each languages as { code, name } (code)}<option value="text:{code}">
                      {name} text
                    </option>{/each}
                </optgroup>
              </select>
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each table.rows({ start, end: start + PAGE_SIZE }) as cells, row (row)}
          <tr>
            <td class="number muted">
              <label class="check">
                <input
                  type="checkbox"
                  aria-label="Model row {start + row + 1}"
                  checked={!excludedRows.includes(start + row)}
                  onchange={() =>
                    changeRoles({ excludedRows: toggleItem(excludedRows, start + row) })}
                />{formatCount(start + row + 1)}
              </label>
            </td>
            {#each columns as { name, role }, index (name)}
              <td class={{ modelled: role.startsWith("text"), muted: role === "none" }}>
                {const isExcluded = $derived(
                  role.startsWith("text") &&
                    (excludedRows.includes(start + row) || nonAnswers.has(cells[index])),
                )}
                <div class={["clamp", { excluded: isExcluded }]} dir="auto">
                  {truncateText(String(cells[index] ?? ""), 300)}
                </div>
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </Scroller>
  <div class="row spread">
    <Pager bind:start size={PAGE_SIZE} total={table.rowCount} noun="rows" />
    {#if table.needsDateOrder || table.roles.dateOrder}
      <label class="row small">
        A date like 01/02/2024 is
        <select
          value={table.roles.dateOrder ?? ""}
          onchange={({ currentTarget }) =>
            changeRoles({ dateOrder: currentTarget.value as DateOrder })}
        >
          <option value="" disabled>Choose</option>
          <option value="day-first">1 February</option>
          <option value="month-first">January 2</option>
        </select>
      </label>
    {/if}
  </div>
</section>

<style>
  table {
    --lines: 2;
  }

  th {
    vertical-align: bottom;
  }

  th bdi {
    display: block;
    max-width: 14rem;
    margin-bottom: 0.2rem;
    color: var(--ink);
  }

  th select {
    width: 7.5rem;
    max-width: none;
    padding: 0.2rem 0.3rem;
    font-weight: 400;
  }

  .modelled {
    width: 100%;
    min-width: 19rem;
    background: color-mix(in srgb, var(--accent-wash) 45%, var(--surface));
  }

  .excluded {
    text-decoration: line-through;
  }

  td div {
    overflow-wrap: anywhere;
  }
</style>
