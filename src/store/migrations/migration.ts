import type { ColumnDefinitionBuilder } from 'kysely';
import type { Db } from '../database.ts';

/** The one column type that databases name differently. */
export type BytesType = 'blob' | 'bytea';

export type Migration = (db: Db, bytes: BytesType) => Promise<void>;

export const key = (column: ColumnDefinitionBuilder) => column.primaryKey();
export const required = (column: ColumnDefinitionBuilder) => column.notNull();
export const partOf = (owner: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(owner).onDelete('cascade');
